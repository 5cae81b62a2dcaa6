// A shape is a list of named axes, and is a view of the nb/nt/np layout. With two or more axes, the
// first numbers the blocks, and the others together are the points.
#pragma once

#include "recipe/recipe.h"

// Returns the number of axes in the recipe's shape, or 0 if it has none.
int rg_shape_axes(const randgrid_recipe *recipe);

// Checks the axes, names those that have no name, and sets nb, nt and np from them.
randgrid_status rg_shape_lay_out(randgrid_recipe *recipe);

// Gives the recipe the spacing that goes with its shape, if its generator has a choice.
void rg_shape_choose_spacing(randgrid_recipe *recipe);

// Whether the size was given as nb, nt and np, and not as a shape or a count.
static inline bool rg_is_sized_by_layout(const randgrid_recipe *recipe) {
    return recipe->count == 0 && rg_shape_axes(recipe) == 0;
}

// The axes of the dataset: those of the shape, the one axis of a count, or else (nb, np, nt).
rg_axes rg_recipe_axes(const randgrid_recipe *recipe);
const char *rg_axis_name(const randgrid_recipe *recipe, int axis);

// Checks the name of an axis or of a variable. It must suit both HDF5, where it becomes a dataset
// beside the file's own, and netCDF. A refusal names `option`, which is given without its dashes.
randgrid_status rg_check_netcdf_name(const char *option, const char *name);
