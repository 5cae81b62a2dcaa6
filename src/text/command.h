// The command line that makes a dataset.
#pragma once

#include "recipe/recipe.h"

// "randgrid generate FILE RECIPE", safe to paste into a shell. To be freed; NULL if out of memory.
char *rg_generate_command(const char *path, const rg_dataset *dataset);
