// --bridge, --correlation and --factors.
#pragma once

#include "recipe/plan.h"
#include "recipe/recipe.h"

enum { RG_STAGE_VERSION = 2 };

static inline bool rg_has_stage(const randgrid_recipe *recipe) {
    return recipe->bridge || recipe->correlation.count > 0;
}

uint64_t rg_usual_factors(const randgrid_recipe *recipe);

// Checks all but the matrix, and settles the factors.
randgrid_status rg_settle_paths(randgrid_recipe *recipe);

// Gives a plan that has its mapping any stage, which takes over the mapping's scaling.
randgrid_status rg_stage_make(const randgrid_recipe *recipe, rg_plan *plan);
