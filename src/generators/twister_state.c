#include "generators/twister_state.h"

#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/status.h"
#include "generators/mtgp_sets.h"

static uint32_t scramble(uint32_t previous, uint32_t position) {
    return 1812433253U * (previous ^ (previous >> 30)) + position;
}

rg_twister rg_twister_of(uint32_t generator, uint32_t set_number) {
    if (generator == RANDGRID_MT19937)
        return (rg_twister){.shape = {.words = 624, .pos = 397}, .degree = 19937, .width = 224};
    static const uint32_t degrees[3] = {11213, 23209, 44497};
    const uint32_t period = generator - RANDGRID_MTGP32_11213;
    const rg_mtgp_set *set = &rg_mtgp_sets[period][set_number];
    const uint32_t degree = degrees[period];
    rg_twister twister = {.shape = {.words = degree / 32 + 1,
                                    .pos = set->pos,
                                    .left_shift = set->left_shift,
                                    .right_shift = set->right_shift,
                                    .mask = ~(UINT32_MAX >> degree % 32)},
                          .is_mtgp = 1,
                          .degree = degree,
                          .width = 256U << period};
    for (uint32_t j = 1; j < 16; j++) {
        const int lowest = __builtin_ctz(j);
        twister.recursion[j] = twister.recursion[j & (j - 1)] ^ set->recursion[lowest];
        twister.tempering[j] = twister.tempering[j & (j - 1)] ^ set->tempering[lowest];
    }
    return twister;
}

void rg_twister_seed(rg_twister_state *state, uint32_t generator, uint32_t set, uint32_t seed) {
    state->twister = rg_twister_of(generator, set);
    state->x[0] = seed;
    const rg_twister *twister = &state->twister;
    state->kind = twister->is_mtgp ? (generator - RANDGRID_MTGP32_11213) * RG_MTGP_SETS + set
                                   : RG_TWISTER_KINDS - 1;
    // MT19937's table is all zeros, which turns MTGP32's seeding into its own.
    const uint32_t hidden = twister->recursion[1 << 2] ^ (twister->recursion[1 << 3] << 16);
    const uint32_t folded = hidden + (hidden >> 16);
    const uint32_t fill = ((folded + (folded >> 8)) & 0xff) * 0x01010101U;
    for (uint32_t i = 1; i < twister->shape.words; i++)
        state->x[i] = (i == 1 ? hidden : fill) ^ scramble(state->x[i - 1], i);
}

void rg_twister_extend(const rg_twister *twister, uint32_t *x, size_t count) {
    const rg_twister local = *twister;
    for (size_t k = 0; k < count; k++)
        x[k + local.shape.words] = rg_twister_next(&local.shape, local.recursion, local.is_mtgp,
                                                   x[k], x[k + 1], x[k + local.shape.pos]);
}

randgrid_status rg_twister_step(rg_twister_state *state, uint64_t draws) {
    enum { STRIDE = 4096 };
    // This is too large for the small stacks that callers' threads may have.
    uint32_t *x = malloc((RG_TWISTER_MAX_WORDS + STRIDE) * sizeof *x);
    if (!x)
        return RG_NO_MEMORY();
    const size_t bytes = state->twister.shape.words * sizeof *x;
    while (draws > 0) {
        const size_t count = rg_min_u64(draws, STRIDE);
        memcpy(x, state->x, bytes);
        rg_twister_extend(&state->twister, x, count);
        memcpy(state->x, x + count, bytes);
        draws -= count;
    }
    free(x);
    return RANDGRID_OK;
}
