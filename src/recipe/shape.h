// Named axes, which are a view of the layout: the first is the blocks, and the rest are the points.
#pragma once

#include "recipe/recipe.h"

// 0 if the recipe has no shape.
int rg_shape_axes(const randgrid_recipe *recipe);

// Checks the axes, names those that have no name, and sets nb, nt and np from them.
randgrid_status rg_shape_lay_out(randgrid_recipe *recipe);

// Gives the recipe the spacing that goes with its shape, if its generator has a choice.
void rg_shape_choose_spacing(randgrid_recipe *recipe);

// Those of its shape, or else (nb, np, nt).
rg_axes rg_recipe_axes(const randgrid_recipe *recipe);

// As its file has them.
rg_axes rg_dataset_axes(const rg_dataset *dataset);
const char *rg_axis_name(const rg_dataset *dataset, int axis);
