// float32 values of a symmetric law, from rows that are held in AVX-512's registers. Part of
// isa_kernels.c.
//
// The 64 rows nearest the median fill 16 registers, and serve all but one value in 256. The vectors
// that need any other row are listed, with no branch, and then made again from memory.
#pragma once

#include "base/integers.h"
#include "cpu/kernels.h"
#include "cpu/moves.h"

#ifdef RG_LANES_AVX512

enum {
    HELD_ROW_BITS = 3,
    HELD_ROWS = 64,
    FIRST_HELD = (33 << HELD_ROW_BITS) - HELD_ROWS, // the median's row follows octave 32
    HELD_TOGETHER = 4, // This many vectors are worked on together, to hide latency.
    HELD_STEP = HELD_TOGETHER * RG_WORD_LANES,
    HELD_CHUNK = 4096,
};

typedef struct {
    rg_f32 of[HELD_ROWS / RG_WORD_LANES][4];
} held_rows;

// Filling the registers pays only for some hundreds of values. The loop also negates a value where
// the others negate its row, which could change the sign of a zero. That would show only with a
// shift of -0, so that case is left out.
RG_INLINE bool suits_registers(const rg_mapping *mapping, size_t count) {
    const float shift = mapping->transform.scaling.shiftf;
    return mapping->transform.precision == RG_FLOAT32 && mapping->table.is_symmetric &&
           mapping->table.row_bits == HELD_ROW_BITS && count >= 512 &&
           (shift != 0 || !__builtin_signbit(shift));
}

RG_INLINE void load_rows(const rg_table *table, rg_u32 rows, rg_f32 of[4]) {
    alignas(64) uint32_t places[RG_WORD_LANES];
    store_words(places, rows * RG_CELL_BYTES);
    // Without this, gcc takes the places out of the vector register one by one.
    __asm__("" : "+m"(places));
    LOAD_FLOAT_CELLS((const char *)table->cells, places, of);
}

// Makes one vector of values, and returns whether every value's row was among those in the
// registers.
RG_INLINE bool vector_from_registers(const rg_mapping *mapping, const held_rows *held, rg_u32 draw,
                                     rg_f32 *value) {
    const rg_draw_range *range = &mapping->transform.range;
    const rg_scaling *scaling = &mapping->transform.scaling;
    const rg_u32 index = (rg_table_vf(range, draw) >> (23 - HELD_ROW_BITS)) - FIRST_HELD;
    const __mmask16 outer =
        _mm512_cmplt_epu32_mask((__m512i)index, _mm512_set1_epi32(HELD_ROWS / 2));
    const __mmask16 inner = _mm512_knot(outer);
    rg_f32 row[4];
    // A permutation picks among 32 rows, and leaves the index in the other half's lanes.
#pragma GCC unroll 4
    for (int j = 0; j < 4; j++) {
        const __m512 some =
            _mm512_mask2_permutex2var_ps(held->of[0][j], (__m512i)index, outer, held->of[1][j]);
        row[j] = _mm512_mask2_permutex2var_ps(held->of[2][j], (__m512i)some, inner, held->of[3][j]);
    }
    const rg_u32 below = rg_bitsf(rg_cubicf(row, rg_table_spotf(&mapping->table, range, draw).t));
    const rg_f32 x = rg_from_bitsf(below ^ (rg_table_sidef(range, draw) & 0x80000000U));
    *value = rg_fmaf(rg_f32_of(scaling->scalef), x, rg_f32_of(scaling->shiftf));
    return _mm512_cmpge_epu32_mask((__m512i)index, _mm512_set1_epi32(HELD_ROWS)) == 0;
}

// The mapping and the rows are copies, which stores to the values cannot alias.
RG_INLINE void chunk_from_registers(rg_mapping mapping, held_rows held, const uint32_t *draws,
                                    size_t count, char *values) {
    mapping.table.row_bits = HELD_ROW_BITS; // so that the shifts are constants
    uint32_t again[HELD_CHUNK / RG_WORD_LANES];
    size_t listed = 0;
    for (size_t start = 0; start < count; start += HELD_STEP) {
        rg_f32 x[HELD_TOGETHER];
        bool is_made[HELD_TOGETHER];
#pragma GCC unroll 4
        for (size_t v = 0; v < HELD_TOGETHER; v++)
            is_made[v] = vector_from_registers(
                &mapping, &held, load_words(draws + start + v * RG_WORD_LANES), &x[v]);
#pragma GCC unroll 4
        for (size_t v = 0; v < HELD_TOGETHER; v++) {
            const size_t k = start + v * RG_WORD_LANES;
            memcpy(values + k * sizeof(float), x + v, sizeof *x);
            again[listed] = (uint32_t)k;
            listed += !is_made[v];
        }
    }
    while (listed > 0) {
        const size_t k = again[--listed];
        const rg_spotf spot =
            rg_table_spotf(&mapping.table, &mapping.transform.range, load_words(draws + k));
        rg_f32 row[4];
        load_rows(&mapping.table, spot.row, row);
        const rg_f32 x = rg_table_rowf(&mapping.transform.scaling, row, spot.t);
        memcpy(values + k * sizeof(float), &x, sizeof x);
    }
}

// Returns how many values it made. Fewer than HELD_STEP are left for the caller.
static __attribute__((noinline)) size_t
table_from_registers(const rg_mapping *given, const uint32_t *draws, size_t count, char *values) {
    const rg_u32 lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    held_rows held;
    for (uint32_t k = 0; k < HELD_ROWS; k += RG_WORD_LANES)
        load_rows(&given->table, 2 * (lanes + (FIRST_HELD + k)), held.of[k / RG_WORD_LANES]);
    count -= count % HELD_STEP;
    for (size_t k = 0; k < count; k += HELD_CHUNK) {
        const size_t some = rg_min_u64(HELD_CHUNK, count - k);
        rg_mapping mapping = *given;
        // The two branches give the compiler a loop for each case, since gcc does not move this
        // test out of so long a loop by itself.
        if (mapping.transform.range.stretch_shift < 31) {
            chunk_from_registers(mapping, held, draws + k, some, values + k * sizeof(float));
        } else {
            mapping.transform.range.stretch_shift = 31;
            chunk_from_registers(mapping, held, draws + k, some, values + k * sizeof(float));
        }
    }
    return count;
}

#endif
