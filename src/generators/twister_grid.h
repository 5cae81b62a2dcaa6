// Which of a twister's draws goes where. The blocks are shared evenly among its sequences, one for
// each parameter set, and a sequence's draws are in storage order.
#pragma once

#include "base/layout.h"

typedef struct {
    rg_layout layout;
    uint32_t generator, first_set, sequences, seed, draws_per_value;
    uint64_t offset;
} rg_twister_grid;

static inline uint32_t rg_sequence_of_value(const rg_twister_grid *grid, uint64_t index) {
    const uint64_t block = index / (grid->layout.nt * grid->layout.np);
    return (uint32_t)((rg_u128)block * grid->sequences / grid->layout.nb);
}

static inline rg_run rg_values_of_sequence(const rg_twister_grid *grid, uint32_t sequence) {
    return rg_values_of_blocks(&grid->layout,
                               rg_even_part(grid->layout.nb, sequence, grid->sequences));
}
