// MTGP32's published parameter sets, in order of period.
#pragma once

#include <randgrid/randgrid.h>

#include "base/integers.h"

enum { RG_MTGP_SETS = 128 };

typedef struct {
    uint16_t pos;
    uint8_t left_shift, right_shift;
    uint32_t recursion[4], tempering[4];
} rg_mtgp_set;

extern const rg_mtgp_set rg_mtgp_sets[3][RG_MTGP_SETS];

// Returns the most parameter sets that a recipe can use. Each set needs at least one block.
static inline uint32_t rg_mtgp_max_sets(const randgrid_recipe *recipe) {
    return (uint32_t)rg_min_u64(recipe->nb,
                                RG_MTGP_SETS - rg_min_u64(recipe->first_set, RG_MTGP_SETS));
}
