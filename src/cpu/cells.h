// Work on 16-byte cells, for the instruction set being compiled: a table's rows, and Philox's
// blocks.
//
//   load_float_cells    of[j] gets float j of the cell at each lane's place, in bytes from `cells`
//   load_double_cells   the same for two doubles
//
// A vector is one or more cells wide. The zips interleave the low or the high halves of each of its
// cells, and multiply_low gives the 64-bit product of each 64-bit lane's low half with a word.
#pragma once

#include "cpu/moves.h"

#if defined(RG_LANES_AVX512)

RG_INLINE rg_u32 load_cells(const char *a, const char *b, const char *c, const char *d) {
    const __m512i low =
        _mm512_castsi256_si512(_mm256_loadu2_m128i((const __m128i *)b, (const __m128i *)a));
    return (rg_u32)_mm512_inserti32x4(_mm512_inserti32x4(low, *(const __m128i *)c, 2),
                                      *(const __m128i *)d, 3);
}
#define CELLS_AT(cells, places, step)                                                              \
    load_cells((cells) + (places)[0], (cells) + (places)[step],                                    \
               (cells) + (places)[2 * (size_t)(step)], (cells) + (places)[3 * (size_t)(step)])
#define ZIP(half, bits, a, b) _mm512_unpack##half##_epi##bits((__m512i)(a), (__m512i)(b))

RG_INLINE rg_u64 multiply_low(rg_u64 a, uint32_t b) {
    return (rg_u64)_mm512_mul_epu32((__m512i)a, (__m512i)rg_u32_of(b));
}
RG_INLINE rg_u64 join_words(rg_u64 low, rg_u64 high) {
    return (rg_u64)_mm512_mask_shuffle_epi32((__m512i)low, 0xaaaa, (__m512i)high, _MM_PERM_CCAA);
}

#elif defined(RG_LANES_AVX2)

#define CELLS_AT(cells, places, step)                                                              \
    (rg_u32) _mm256_loadu2_m128i((const __m128i *)((cells) + (places)[step]),                      \
                                 (const __m128i *)((cells) + (places)[0]))
#define ZIP(half, bits, a, b) _mm256_unpack##half##_epi##bits((__m256i)(a), (__m256i)(b))

RG_INLINE rg_u64 multiply_low(rg_u64 a, uint32_t b) {
    return (rg_u64)_mm256_mul_epu32((__m256i)a, (__m256i)rg_u32_of(b));
}
RG_INLINE rg_u64 join_words(rg_u64 low, rg_u64 high) {
    return (rg_u64)_mm256_blend_epi32((__m256i)low, (__m256i)(high << 32), 0xaa);
}

#elif defined(RG_LANES_NEON)

#define CELLS_AT(cells, places, step) load_words((const uint32_t *)((cells) + (places)[0]))
#define ZIP_lo(bits, a, b) vzip1q_u##bits((rg_u##bits)(a), (rg_u##bits)(b))
#define ZIP_hi(bits, a, b) vzip2q_u##bits((rg_u##bits)(a), (rg_u##bits)(b))
#define ZIP(half, bits, a, b) ZIP_##half(bits, a, b)

RG_INLINE rg_u64 multiply_low(rg_u64 a, uint32_t b) { return vmull_n_u32(vmovn_u64(a), b); }
RG_INLINE rg_u64 join_words(rg_u64 low, rg_u64 high) { return vsliq_n_u64(low, high, 32); }

#endif

#ifdef ZIP

RG_INLINE void load_float_cells(const char *cells, const uint32_t *places, rg_f32 of[4]) {
    const rg_u32 rows[4] = {CELLS_AT(cells, places, 4), CELLS_AT(cells, places + 1, 4),
                            CELLS_AT(cells, places + 2, 4), CELLS_AT(cells, places + 3, 4)};
    const rg_u32 low[2] = {(rg_u32)ZIP(lo, 32, rows[0], rows[1]),
                           (rg_u32)ZIP(lo, 32, rows[2], rows[3])};
    const rg_u32 high[2] = {(rg_u32)ZIP(hi, 32, rows[0], rows[1]),
                            (rg_u32)ZIP(hi, 32, rows[2], rows[3])};
    of[0] = (rg_f32)ZIP(lo, 64, low[0], low[1]);
    of[1] = (rg_f32)ZIP(hi, 64, low[0], low[1]);
    of[2] = (rg_f32)ZIP(lo, 64, high[0], high[1]);
    of[3] = (rg_f32)ZIP(hi, 64, high[0], high[1]);
}

RG_INLINE void load_double_cells(const char *cells, const uint64_t *places, rg_f64 of[2]) {
    const rg_u32 even = CELLS_AT(cells, places, 2);
    const rg_u32 odd = CELLS_AT(cells, places + 1, 2);
    of[0] = (rg_f64)ZIP(lo, 64, even, odd);
    of[1] = (rg_f64)ZIP(hi, 64, even, odd);
}

#else

RG_INLINE void load_float_cells(const char *cells, const uint32_t *places, rg_f32 of[4]) {
    memcpy(of, cells + *places, 4 * sizeof *of);
}
RG_INLINE void load_double_cells(const char *cells, const uint64_t *places, rg_f64 of[2]) {
    memcpy(of, cells + *places, 2 * sizeof *of);
}

#endif
