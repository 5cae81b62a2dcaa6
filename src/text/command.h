// The command line that makes a dataset.
#pragma once

#include "recipe/recipe.h"

// "randgrid generate FILE RECIPE", safe to paste into a shell. To be freed; NULL if out of memory.
// A table that cannot be typed is to be read from `source`.
char *rg_generate_command(const char *path, const char *source, const rg_dataset *dataset);
