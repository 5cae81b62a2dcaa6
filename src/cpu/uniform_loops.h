// The work on uniforms that several generators share: forming them from pairs of words, and
// transposing them. Part of isa_kernels.c.
#pragma once

#include "base/integers.h"
#include "cpu/kernels.h"
#include "cpu/moves.h"

// Gives the result of rg_pair_fraction() for two draws that may be any words, each of which is in
// the low half of a lane. A word that is put under the high half of 2^20 adds word / 2^32 to that
// number, and under the high half of 2^-12 it adds word / 2^64. So both subtractions are exact, and
// the sum is the only rounding, as it is in rg_pair_fraction().
RG_INLINE rg_f64 fraction_of_words(rg_u64 first, rg_u64 second) {
    const rg_f64 coarse = rg_from_bits(join_words(first, rg_bits(rg_f64_of(0x1p20)) >> 32));
    const rg_f64 fine = rg_from_bits(join_words(second, rg_bits(rg_f64_of(0x1p-12)) >> 32));
    const rg_f64 u =
        rg_add(rg_sub(coarse, rg_f64_of(0x1p20)), rg_sub(fine, rg_f64_of(0x1p-12 - 0x1p-65)));
    return rg_min(u, rg_f64_of(1 - 0x1p-53));
}

static void pair_up(uint32_t *draws, size_t count) {
#pragma GCC unroll 2
    for (size_t k = 0; k < count; k += RG_F64_LANES) {
        const rg_u64 pairs = rg_bits(load_doubles(draws + 2 * k));
        store_doubles(draws + 2 * k, fraction_of_words(pairs, pairs >> 32));
    }
}

// Transposes a vector's worth of rows, which start at `first`. It loads a 16-byte cell from each,
// which yields four columns of words or two of doubles. The lanes past `rows` repeat the first row.
RG_INLINE void transpose_rows(size_t words, const uint32_t *first, size_t rows, size_t from_pitch,
                              size_t columns, size_t to_pitch, uint32_t *to) {
    const size_t per_cell = 4 / words;
    size_t places[RG_WORD_LANES];
#pragma GCC unroll 16
    for (size_t row = 0; row < RG_WORD_LANES; row++)
        places[row] = row < rows ? row * from_pitch * sizeof *first : 0;
    for (size_t column = 0; column < columns; column += per_cell) {
        const char *cells = (const char *)(first + column * words);
        rg_f32 singles[4];
        rg_f64 doubles[2];
        if (words == 1)
            LOAD_FLOAT_CELLS(cells, places, singles);
        else
            LOAD_DOUBLE_CELLS(cells, places, doubles);
#pragma GCC unroll 4
        for (size_t k = 0; k < per_cell; k++)
            if (column + k < columns)
                memcpy(to + (column + k) * to_pitch, words == 1 ? (void *)&singles[k] : &doubles[k],
                       words == 1 ? sizeof *singles : sizeof *doubles);
    }
}

// The last rows are done first, since what they write may spill into the next row of the result.
RG_INLINE void transpose_as(size_t words, rg_uniform_matrix from, size_t pitch, uint32_t *to) {
    const size_t lanes = words == 1 ? RG_WORD_LANES : RG_F64_LANES;
    size_t row = from.rows - from.rows % lanes;
    if (row < from.rows)
        transpose_rows(words, from.uniforms + row * from.pitch, from.rows - row, from.pitch,
                       from.columns, pitch, to + row * words);
    while (row > 0) {
        row -= lanes;
        transpose_rows(words, from.uniforms + row * from.pitch, lanes, from.pitch, from.columns,
                       pitch, to + row * words);
    }
}

static void transpose(const rg_uniform_matrix *from, size_t pitch, uint32_t *to) {
    if (from->uniform_words == 1)
        transpose_as(1, *from, pitch, to);
    else
        transpose_as(2, *from, pitch, to);
}
