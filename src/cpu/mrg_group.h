// Setting up the vector forms of MRG32k3a's states and jumps.
#pragma once

#include "cpu/kernels.h"
#include "generators/mrg_skip.h"

// What one skip of a group, and one call to draw from it, cost in draws.
enum { RG_SKIP_COST = 7, RG_CALL_COST = 1 };

// Lane k gets `state` moved on by k times `between_lanes`.
void rg_mrg_group_spread(rg_mrg_group *group, rg_mrg_state state, const rg_mrg_jump *between_lanes);

rg_mrg_matrix rg_mrg_matrix_of(rg_u128 draws);
