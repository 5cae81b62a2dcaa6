// A twister's parameters and state: seeding and plain stepping.
#pragma once

#include <randgrid/randgrid.h>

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
