// Which draws a recipe uses. Its stream, replicate and epoch choose the seed that the generator
// works with. From that follows which draws two datasets have in common.
#pragma once

#include "recipe/recipe.h"

// Gives a recipe that has neither a stream nor `no_stream` the default one of the two. It must run
// before the generator fills in a base state that was not given.
randgrid_status rg_resolve_stream(randgrid_recipe *recipe);

// Names the recipe's stream after its distribution.
void rg_set_default_stream(randgrid_recipe *recipe);
bool rg_has_default_stream(const randgrid_recipe *recipe);

static inline bool rg_has_working_seed(const randgrid_recipe *recipe) {
    return recipe->stream[0] || recipe->replicate || recipe->epoch;
}

// Returns the seed that the generator is given. It is the user's own seed unless the recipe has a
// stream, a replicate or an epoch.
uint64_t rg_working_seed(const randgrid_recipe *recipe);

typedef struct {
    bool is_known;
    uint64_t draws; // that both use
} rg_common_draws;

rg_common_draws rg_draws_in_common(const randgrid_recipe *a, const randgrid_recipe *b);

static inline uint64_t rg_draw_count(const randgrid_recipe *recipe) {
    return recipe->nb * recipe->nt * recipe->np * rg_draws_per_value(recipe);
}
