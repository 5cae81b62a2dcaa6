// Shapes and selections, as people type them.
#pragma once

#include "recipe/recipe.h"

// Parses a shape such as path=2^20,step=64 or 512x512x512 or (1024, 64). An axis with no name gets
// an empty one.
randgrid_status rg_parse_shape(const char *text, randgrid_axis shape[RANDGRID_MOST_AXES]);

// Parses a selection such as 1000,0:64,: or path=1000,step=-1. Indices mean what they do in Python.
// An axis that is left out is taken whole.
randgrid_status rg_parse_selection(const char *text, const randgrid_recipe *recipe,
                                   randgrid_box *box);
