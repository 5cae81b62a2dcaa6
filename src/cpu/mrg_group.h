// MRG32k3a's states and jumps in the form that the vector loops take: a group holds one state in
// each of RG_GROUP lanes.
#pragma once

#include "cpu/kernels.h"
#include "generators/mrg_skip.h"

// Sets one lane's state. After a group has drawn, either all of its lanes must be set again, or
// none.
void rg_mrg_group_set(rg_mrg_group *group, size_t lane, const rg_mrg_state *state);

// Sets every lane. Lane k gets `state` after k jumps of `between_lanes`.
void rg_mrg_group_spread(rg_mrg_group *group, rg_mrg_state state, const rg_mrg_jump *between_lanes);

rg_mrg_matrix rg_mrg_matrix_of(rg_u128 draws);

// Prepares a leaper whose first uniform is drawn from `state`. Each later one starts `distance`
// draws after the one before.
void rg_mrg_leaper_start(rg_mrg_leaper *leaper, const rg_kernels *kernels, rg_mrg_state state,
                         rg_u128 distance);
