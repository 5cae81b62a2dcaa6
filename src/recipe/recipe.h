// Defaults and checks of a recipe.
#pragma once

#include <stdbool.h>

#include <randgrid/randgrid.h>

enum { RG_SEQUENCE_VERSION = 1, RG_MAX_NT = 65536, RG_MTGP_SETS = 128 };
#define RG_MAX_VALUES (UINT64_C(1) << 60)

randgrid_recipe rg_recipe_default(uint32_t generator, uint32_t distribution);

// Checks a recipe of any version's size, and gives it at this version's size with `sets` settled.
// Messages name the field at fault as the command line's option.
randgrid_status rg_recipe_resolve(const randgrid_recipe *given, randgrid_recipe *recipe);

randgrid_status rg_mrg_state_check(const uint32_t state[6]);
uint32_t rg_most_sets(const randgrid_recipe *recipe);

static inline bool rg_is_mrg(const randgrid_recipe *recipe) {
    return recipe->generator == RANDGRID_MRG32K3A;
}

static inline bool rg_is_mtgp(const randgrid_recipe *recipe) {
    return recipe->generator >= RANDGRID_MTGP32_11213 && recipe->generator <= RANDGRID_MTGP32_44497;
}

static inline uint64_t rg_value_count(const randgrid_recipe *recipe) {
    return recipe->nb * recipe->nt * recipe->np;
}

static inline size_t rg_value_bytes(const randgrid_recipe *recipe) {
    return recipe->type == RANDGRID_FLOAT64 ? 8 : 4;
}

static inline uint64_t rg_dataset_bytes(const randgrid_recipe *recipe) {
    return rg_value_count(recipe) * rg_value_bytes(recipe);
}

static inline uint32_t rg_draws_per_value(const randgrid_recipe *recipe) {
    return recipe->resolution == 53 ? 2 : 1;
}
