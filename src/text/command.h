// The command line that makes a dataset.
#pragma once

#include "recipe/recipe.h"

// Returns "randgrid generate FILE RECIPE", quoted so that it is safe to paste into a shell. The
// caller frees it. It is NULL if there is no memory. An array that is too long to type is read by
// the command from the file `source`, and from its dataset `within` if that is not NULL.
char *rg_generate_command(const char *path, const char *source, const char *within,
                          const randgrid_recipe *recipe);

// Returns "randgrid generate FILE --like PARTIAL" in the same way.
char *rg_resume_command(const char *path, const char *partial);
