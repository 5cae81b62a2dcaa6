// Streams and replicates, which choose the seed that the generator works with.
#pragma once

#include "recipe/recipe.h"

static inline bool rg_has_working_seed(const randgrid_recipe *recipe) {
    return recipe->stream[0] || recipe->replicate;
}

// The seed itself, unless the recipe has a stream or a replicate.
uint64_t rg_working_seed(const randgrid_recipe *recipe);
