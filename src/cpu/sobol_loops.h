// Sobol's coordinates, with a dimension in each lane. Part of isa_kernels.c.
#pragma once

#include "cpu/kernels.h"
#include "cpu/moves.h"

static void sobol(const rg_sobol_grid *grid, const uint32_t *table, uint32_t change, size_t count,
                  uint32_t *reversed, uint32_t *draws) {
    const size_t pitch = grid->pitch;
    const bool is_scrambled = grid->is_scrambled;
    for (size_t k = 0; k < count; k += RG_WORD_LANES) {
        rg_u32 x = load_words(reversed + k);
        for (uint32_t bits = change; bits != 0; bits &= bits - 1)
            x ^= load_words(table + rg_lowest_bit(bits) * pitch + k);
        store_words(reversed + k, x);
        store_words(draws + k,
                    rg_sobol_word(is_scrambled, x, load_words(table + RG_SOBOL_ADDENDS * pitch + k),
                                  load_words(table + RG_SOBOL_FACTORS * pitch + k)));
    }
}
