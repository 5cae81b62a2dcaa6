// MTGP32's published parameter sets, in order of period.
#pragma once

#include "recipe/recipe.h"

typedef struct {
    uint16_t pos;
    uint8_t left_shift, right_shift;
    uint32_t recursion[4], tempering[4];
} rg_mtgp_set;

extern const rg_mtgp_set rg_mtgp_sets[3][RG_MTGP_SETS];
