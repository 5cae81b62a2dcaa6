// Skip-ahead in MRG32k3a, and where a recipe's paths lie in the sequence.
#pragma once

#include <randgrid/randgrid.h>

#include "base/integers.h"
#include "maths/mrg32k3a.h"

#define RG_MRG_SUBSTREAM_DRAWS ((rg_u128)1 << 76)

randgrid_status rg_mrg_state_check(const uint32_t state[6]);
rg_mrg_state rg_mrg_state_at(const uint32_t base[6], rg_u128 substreams, uint64_t draws);

rg_mrg_jump rg_mrg_jump_of(rg_u128 draws);

// powers[k] skips draws * 2^k.
void rg_mrg_powers_of(rg_u128 draws, size_t count, rg_mrg_jump *powers);

// A recipe's values as rows of nt. Row b * np + n holds point n of paths b * nt and onwards.
typedef struct {
    uint64_t nb, nt, np;
    uint32_t draws_per_value;
    rg_u128 path_draws; // from the start of one path to the start of the next
    rg_mrg_state origin;
} rg_mrg_grid;

// Returns a grid with the same values in the simplest shape. A packed grid that is stored in the
// order of its draws (nt = 1 or np = 1) becomes one long path.
rg_mrg_grid rg_mrg_grid_simplified(const rg_mrg_grid *grid);

// Returns the number of draws in a move of `paths` paths and then `points` points. `points` may be
// negative, as long as the result is not.
rg_u128 rg_mrg_grid_distance(const rg_mrg_grid *grid, uint64_t paths, int64_t points);
rg_mrg_state rg_mrg_grid_state(const rg_mrg_grid *grid, uint64_t path, uint64_t point);
