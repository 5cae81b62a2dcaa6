// The command line that makes a dataset.
#pragma once

#include "recipe/recipe.h"

// "randgrid generate FILE RECIPE", safe to paste into a shell. To be freed; NULL if out of memory.
// A table that cannot be typed is to be read from the file `source`, and from its dataset `within`
// if that is not NULL.
char *rg_generate_command(const char *path, const char *source, const char *within,
                          const randgrid_recipe *recipe);

// "randgrid generate FILE --like PARTIAL", on the same terms.
char *rg_resume_command(const char *path, const char *partial);
