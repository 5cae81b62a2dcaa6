// A twister's parameters and state: seeding and plain stepping.
#pragma once

#include <randgrid/randgrid.h>

#include "base/layout.h"
#include "maths/twister.h"

enum { RG_TWISTER_MAX_WORDS = 1391, RG_TWISTER_KINDS = 3 * 128 + 1 };

typedef struct {
    rg_twister twister;
    // A number for the recurrence, below RG_TWISTER_KINDS, by which its polynomials are cached.
    uint32_t kind;
    uint32_t x[RG_TWISTER_MAX_WORDS];
} rg_twister_state;

// `set` is ignored for MT19937.
rg_twister rg_twister_of(uint32_t generator, uint32_t set);
void rg_twister_seed(rg_twister_state *state, uint32_t generator, uint32_t set, uint32_t seed);

// Given x[0..N), appends the next `count` words.
void rg_twister_extend(const rg_twister *twister, uint32_t *x, size_t count);

randgrid_status rg_twister_step(rg_twister_state *state, uint64_t draws);

// Which of a twister's draws goes where. The blocks are shared evenly among its sequences, one for
// each parameter set, and a sequence's draws are in storage order.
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
