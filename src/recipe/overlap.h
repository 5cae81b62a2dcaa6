// Which draws two datasets have in common, from their recipes alone.
#pragma once

#include "recipe/recipe.h"

typedef struct {
    bool is_known;
    uint64_t draws; // that both use
} rg_common_draws;

rg_common_draws rg_draws_in_common(const randgrid_recipe *a, const randgrid_recipe *b);

static inline uint64_t rg_draw_count(const randgrid_recipe *recipe) {
    return recipe->nb * recipe->nt * recipe->np * rg_draws_per_value(recipe);
}
