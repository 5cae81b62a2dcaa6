// A recipe's defaults, and the descriptors that its fields stand for.
#pragma once

#include "recipe/fields.h"

// Returns the types that can hold a kind of number, with bit k set for type k.
uint32_t rg_types_giving(rg_number_kind kind);

// Returns a recipe in which every other field has its default. The generator and the distribution
// need not be valid: that is checked when the recipe is resolved.
randgrid_recipe rg_recipe_default(uint32_t generator, uint32_t distribution);

// Refuses a recipe that is NULL, or that was zeroed and not set up by randgrid_recipe_init().
randgrid_status rg_recipe_check_initialised(const randgrid_recipe *recipe);

// Sets the distribution's parameters to their example values. Unless `all` is true, it sets only
// those that have no finite default.
void rg_recipe_take_examples(randgrid_recipe *recipe, bool all);

// The functions below are for resolved recipes.

static inline const rg_generator *rg_generator_of(const randgrid_recipe *recipe) {
    return rg_generators[recipe->generator];
}

static inline const rg_distribution *rg_distribution_of(const randgrid_recipe *recipe) {
    return rg_distributions[recipe->distribution];
}

static inline const rg_type *rg_type_of(const randgrid_recipe *recipe) {
    return &rg_types[recipe->type];
}

// Whether the type is wide enough for a value to be made of two draws.
static inline bool rg_can_take_pairs(const randgrid_recipe *recipe) {
    return recipe->type == RANDGRID_FLOAT64 || rg_type_of(recipe)->kind == RG_INTEGERS;
}

static inline rg_layout rg_layout_of(const randgrid_recipe *recipe) {
    return (rg_layout){recipe->nb, recipe->nt, recipe->np, rg_type_of(recipe)->bytes};
}

static inline const char *rg_ordering(const randgrid_recipe *recipe) {
    return recipe->nt == 1 ? "sequential" : "interleaved";
}
