// The twisters, a vector of consecutive words at a time. Part of isa_kernels.c.
#pragma once

#include "cpu/kernels.h"
#include "cpu/moves.h"

RG_INLINE void twist_as(bool is_mtgp, const rg_twister *given, uint32_t *x, size_t count,
                        uint32_t *draws) {
    const rg_twister twister = *given; // A copy can stay in registers.
    const uint32_t *at_pos = x + twister.shape.pos;
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k += RG_WORD_LANES) {
        const rg_u32 word =
            rg_twister_next(&twister.shape, twister.recursion, is_mtgp, load_words(x + k),
                            load_words(x + k + 1), load_words(at_pos + k));
        const rg_u32 draw =
            rg_twister_temper(twister.tempering, is_mtgp, word, load_words(at_pos + k - 1));
        store_words(x + k + twister.shape.words, word);
        store_words(draws + k, draw);
    }
}

static void twist(const rg_twister *twister, uint32_t *x, size_t count, uint32_t *draws) {
    if (twister->is_mtgp)
        twist_as(true, twister, x, count, draws);
    else
        twist_as(false, twister, x, count, draws);
}
