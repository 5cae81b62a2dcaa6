// Memory movement and shuffles for the instruction set being compiled.
#pragma once

#include <string.h>

#include "maths/lanes.h"

RG_INLINE rg_u32 load_words(const uint32_t *from) {
    rg_u32 words;
    memcpy(&words, from, sizeof words);
    return words;
}

RG_INLINE void store_words(uint32_t *to, rg_u32 words) { memcpy(to, &words, sizeof words); }

RG_INLINE rg_f64 load_doubles(const void *from) {
    rg_f64 doubles;
    memcpy(&doubles, from, sizeof doubles);
    return doubles;
}

RG_INLINE void store_doubles(void *to, rg_f64 doubles) { memcpy(to, &doubles, sizeof doubles); }

// Each target has:
//   load_as_doubles   RG_F64_LANES unsigned words, converted
//   low_words         the low halves of as many doubles as a vector has words, in any order
//   high_words        the high halves, in the same order
//   in_lane_order     undoes that order
#if defined(RG_LANES_AVX512)

RG_INLINE rg_f64 load_as_doubles(const uint32_t *from) {
    return _mm512_cvtepu32_pd(_mm256_loadu_si256((const __m256i *)from));
}

RG_INLINE rg_u32 mix(rg_u32 a, rg_u32 b, rg_u32 picks) {
    return (rg_u32)_mm512_permutex2var_epi32((__m512i)a, (__m512i)picks, (__m512i)b);
}

RG_INLINE rg_u32 low_words(const rg_f64 *doubles) {
    return mix((rg_u32)doubles[0], (rg_u32)doubles[1],
               (rg_u32){0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30});
}

RG_INLINE rg_u32 high_words(const rg_f64 *doubles) {
    return mix((rg_u32)doubles[0], (rg_u32)doubles[1],
               (rg_u32){1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31});
}

#elif defined(RG_LANES_AVX2)

RG_INLINE rg_f64 load_as_doubles(const uint32_t *from) {
    const rg_u64 wide = (rg_u64)_mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)from));
    return rg_from_bits(wide | rg_bits(rg_f64_of(0x1p52))) - 0x1p52;
}

RG_INLINE rg_u32 low_words(const rg_f64 *doubles) {
    return (rg_u32)_mm256_shuffle_ps((__m256)doubles[0], (__m256)doubles[1], 0x88);
}

RG_INLINE rg_u32 high_words(const rg_f64 *doubles) {
    return (rg_u32)_mm256_shuffle_ps((__m256)doubles[0], (__m256)doubles[1], 0xdd);
}

RG_INLINE rg_u32 in_lane_order(rg_u32 words) {
    return (rg_u32)_mm256_permute4x64_epi64((__m256i)words, 0xd8);
}

#elif defined(RG_LANES_NEON)

RG_INLINE rg_f64 load_as_doubles(const uint32_t *from) {
    return vcvtq_f64_u64(vmovl_u32(vld1_u32(from)));
}

RG_INLINE rg_u32 low_words(const rg_f64 *doubles) {
    return vuzp1q_u32((uint32x4_t)doubles[0], (uint32x4_t)doubles[1]);
}

RG_INLINE rg_u32 high_words(const rg_f64 *doubles) {
    return vuzp2q_u32((uint32x4_t)doubles[0], (uint32x4_t)doubles[1]);
}

#else

RG_INLINE rg_f64 load_as_doubles(const uint32_t *from) { return *from; }
RG_INLINE rg_u32 low_words(const rg_f64 *doubles) { return (uint32_t)rg_bits(*doubles); }
RG_INLINE rg_u32 high_words(const rg_f64 *doubles) { return (uint32_t)(rg_bits(*doubles) >> 32); }

#endif

#ifndef RG_LANES_AVX2
RG_INLINE rg_u32 in_lane_order(rg_u32 words) { return words; }
#endif

// Work on 16-byte cells, for the instruction set being compiled: a table's rows, Philox's blocks,
// and pieces of a matrix. A vector is one or more cells wide.
//
//   LOAD_FLOAT_CELLS    of[j] gets float j of the cell at each lane's place, in bytes from `cells`.
//                       It is a macro so that the places may be of any integer type.
//   LOAD_DOUBLE_CELLS   the same for two doubles
//   ZIP                 interleaves the low or the high halves of each cell of two vectors
//   multiply_low        the 64-bit product of each 64-bit lane's low half with a word
//   join_words          the low halves of two vectors of 64-bit lanes, as the halves of one

#if defined(RG_LANES_AVX512)

RG_INLINE rg_u32 load_cells(const char *a, const char *b, const char *c, const char *d) {
    const __m512i low =
        _mm512_castsi256_si512(_mm256_loadu2_m128i((const __m128i *)b, (const __m128i *)a));
    const __m512i three = _mm512_inserti32x4(low, _mm_loadu_si128((const __m128i *)c), 2);
    return (rg_u32)_mm512_inserti32x4(three, _mm_loadu_si128((const __m128i *)d), 3);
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

RG_INLINE void unzip_floats(const rg_u32 rows[4], rg_f32 of[4]) {
    const rg_u32 low[2] = {(rg_u32)ZIP(lo, 32, rows[0], rows[1]),
                           (rg_u32)ZIP(lo, 32, rows[2], rows[3])};
    const rg_u32 high[2] = {(rg_u32)ZIP(hi, 32, rows[0], rows[1]),
                            (rg_u32)ZIP(hi, 32, rows[2], rows[3])};
    of[0] = (rg_f32)ZIP(lo, 64, low[0], low[1]);
    of[1] = (rg_f32)ZIP(hi, 64, low[0], low[1]);
    of[2] = (rg_f32)ZIP(lo, 64, high[0], high[1]);
    of[3] = (rg_f32)ZIP(hi, 64, high[0], high[1]);
}

RG_INLINE void unzip_doubles(rg_u32 even, rg_u32 odd, rg_f64 of[2]) {
    of[0] = (rg_f64)ZIP(lo, 64, even, odd);
    of[1] = (rg_f64)ZIP(hi, 64, even, odd);
}

#define LOAD_FLOAT_CELLS(cells, places, of)                                                        \
    unzip_floats((const rg_u32[4]){CELLS_AT(cells, places, 4), CELLS_AT(cells, (places) + 1, 4),   \
                                   CELLS_AT(cells, (places) + 2, 4),                               \
                                   CELLS_AT(cells, (places) + 3, 4)},                              \
                 of)
#define LOAD_DOUBLE_CELLS(cells, places, of)                                                       \
    unzip_doubles(CELLS_AT(cells, places, 2), CELLS_AT(cells, (places) + 1, 2), of)

#else

#define LOAD_FLOAT_CELLS(cells, places, of) memcpy(of, (cells) + *(places), 4 * sizeof(float))
#define LOAD_DOUBLE_CELLS(cells, places, of) memcpy(of, (cells) + *(places), 2 * sizeof(double))
RG_INLINE rg_u64 join_words(rg_u64 low, rg_u64 high) { return (uint32_t)low | high << 32; }

#endif
