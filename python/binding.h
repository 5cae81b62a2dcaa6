// What the Python package calls through ctypes. The two are always built together, so none of this
// is public. Requests and arrays are opaque to Python.
#pragma once

#include "recipe/plan.h"
#include "recipe/recipe.h"

typedef struct {
    randgrid_recipe recipe;
    rg_plan plan;
} py_array;
