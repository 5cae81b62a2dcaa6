// Jump-ahead for every twister, by the characteristic polynomial P.
//
// P and the powers t^(2^k) mod P are worked out on first use and kept for the life of the process:
// at most 360 KB for a parameter set. A jump applies one power for each bit of its length.
// That can take a tenth of a second, so the functions here heed the stop flag.
#pragma once

#include "generators/twister_state.h"

// These two give P and t^(2^k) mod P, each in rg_polynomial_words(degree) words that the cache
// owns.
randgrid_status rg_twister_polynomial(const rg_twister_state *state, const uint64_t **polynomial);
randgrid_status rg_twister_power(const rg_twister_state *state, int k, const uint64_t **power);

randgrid_status rg_twister_jump(rg_twister_state *state, uint64_t draws);

// Finds the state whose next draw is the first draw of value number `index`.
randgrid_status rg_twister_at(const rg_twister_grid *grid, uint64_t index, rg_twister_state *state);
