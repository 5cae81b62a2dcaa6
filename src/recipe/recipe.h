// Defaults and checks of a recipe.
#pragma once

#include "recipe/fields.h"

// The generator and the distribution need not be known ones.
randgrid_recipe rg_recipe_default(uint32_t generator, uint32_t distribution);

// Refuses a recipe that is NULL, or that was zeroed and not set up by randgrid_recipe_init().
randgrid_status rg_recipe_check_initialised(const randgrid_recipe *recipe);

// The resolution that a recipe gets if it gives none.
uint32_t rg_default_resolution(const randgrid_recipe *recipe);

// Checks a recipe, and fills in every field that was not given. The result is complete: it has a
// resolution, and either a stream or `no_stream`, so resolving it again changes nothing.
// Messages name the field at fault as the command line's option.
randgrid_status rg_recipe_resolve(const randgrid_recipe *given, randgrid_recipe *recipe);

// The same for a recipe that was read from a file or from an encoding, to which no default applies.
// There the lack of a stream stands for `no_stream`.
randgrid_status rg_recipe_resolve_stored(randgrid_recipe *recipe);

// Resolves a recipe, but leaves the checks that need tables to the making of a plan.
randgrid_status rg_recipe_resolve_fields(const randgrid_recipe *given, randgrid_recipe *recipe);

// Sets the distribution's parameters to its examples: all, or those with no finite default.
void rg_recipe_take_examples(randgrid_recipe *recipe, bool all);

// The rest are for resolved recipes.

// It holds any table until rg_table_release().
randgrid_status rg_recipe_mapping(const randgrid_recipe *recipe, rg_mapping *mapping);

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
