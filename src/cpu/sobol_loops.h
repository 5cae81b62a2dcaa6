// Sobol's coordinates, with either a dimension or a path in each lane. Part of isa_kernels.c.
#pragma once

#include "cpu/kernels.h"
#include "cpu/moves.h"

static void sobol_along(const rg_sobol_grid *grid, const uint32_t *table, uint32_t change,
                        size_t count, uint32_t *reversed, uint32_t *draws) {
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

// A coordinate is the XOR of the columns that the bits of a code pick. Here every lane has its own
// code, so the code is taken four bits at a time, and each four bits look up the XOR of their
// columns.
static void sobol_across(const rg_sobol_grid *given, const uint32_t *table, uint32_t first_path,
                         uint32_t path_step, size_t count, uint32_t *restrict draws) {
    enum { NIBBLES = RG_SOBOL_COLUMNS / 4 };
    const rg_sobol_grid grid = *given;
    const size_t pitch = grid.pitch;
    uint32_t sums[NIBBLES][16] = {{0}};
    for (size_t nibble = 0; nibble < NIBBLES; nibble++)
        for (uint32_t bits = 1; bits < 16; bits++)
            sums[nibble][bits] =
                sums[nibble][bits & (bits - 1)] ^ table[(4 * nibble + rg_lowest_bit(bits)) * pitch];
    uint32_t paths[RG_WORD_LANES];
    for (uint32_t lane = 0; lane < RG_WORD_LANES; lane++)
        paths[lane] = first_path + lane * path_step;
    // The codes have a pass of their own, which keeps each loop's chain of operations short.
    for (size_t k = 0; k < count; k += RG_WORD_LANES)
        store_words(draws + k, rg_sobol_code(&grid, load_words(paths) + (uint32_t)k * path_step));
    const rg_u32 addend = rg_u32_of(table[RG_SOBOL_ADDENDS * pitch]);
    const rg_u32 factor = rg_u32_of(table[RG_SOBOL_FACTORS * pitch]);
    for (size_t k = 0; k < count; k += RG_WORD_LANES) {
        const rg_u32 code = load_words(draws + k);
        rg_u32 reversed = rg_u32_of(0);
#pragma GCC unroll 8
        for (uint32_t nibble = 0; nibble < NIBBLES; nibble++)
            reversed ^= rg_lookup(sums[nibble], code >> 4 * nibble);
        store_words(draws + k, rg_sobol_word(grid.is_scrambled, reversed, addend, factor));
    }
}
