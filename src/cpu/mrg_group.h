// MRG32k3a's two sources, and the vector forms of the states and jumps that they share.
#pragma once

#include "cpu/source.h"
#include "generators/mrg_skip.h"

// What one skip of a group, and one call to draw from it, cost in draws.
enum { RG_SKIP_COST = 7, RG_CALL_COST = 1 };

// Once a group has drawn, all its lanes are to be set anew.
void rg_mrg_group_set(rg_mrg_group *group, size_t lane, const rg_mrg_state *state);

// Lane k gets `state` moved on by k times `between_lanes`.
void rg_mrg_group_spread(rg_mrg_group *group, rg_mrg_state state, const rg_mrg_jump *between_lanes);

rg_mrg_matrix rg_mrg_matrix_of(rg_u128 draws);

rg_source *rg_mrg_wide_source(const rg_mrg_grid *grid, const rg_kernels *kernels);
rg_source *rg_mrg_panel_source(const rg_mrg_grid *grid, const rg_kernels *kernels);

void rg_mrg_draw_lines(rg_line_batch *batch);

// Time per value for a shape, in units of one vectorised draw.
double rg_mrg_wide_cost(const rg_mrg_grid *grid);
double rg_mrg_panel_cost(const rg_mrg_grid *grid);
