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

RG_INLINE rg_f64 load_doubles(const double *from) {
    rg_f64 doubles;
    memcpy(&doubles, from, sizeof doubles);
    return doubles;
}

RG_INLINE void store_doubles(double *to, rg_f64 doubles) { memcpy(to, &doubles, sizeof doubles); }

// Each target has:
//   load_as_doubles   RG_F64_LANES unsigned words, converted
//   low_words         the low halves of as many doubles as a vector has words, in any order
//   in_lane_order     undoes that order
//   transpose_square  of RG_WORD_LANES vectors, in place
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

RG_INLINE void transpose_square(rg_u32 *rows) {
    const rg_u32 zip = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
        rg_u32 zipped[16];
#pragma GCC unroll 8
        for (size_t k = 0; k < 8; k++) {
            zipped[2 * k] = mix(rows[k], rows[k + 8], zip);
            zipped[2 * k + 1] = mix(rows[k], rows[k + 8], zip + 8);
        }
#pragma GCC unroll 16
        for (size_t k = 0; k < 16; k++)
            rows[k] = zipped[k];
    }
}

#elif defined(RG_LANES_AVX2)

RG_INLINE rg_f64 load_as_doubles(const uint32_t *from) {
    const rg_u64 wide = (rg_u64)_mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)from));
    return rg_from_bits(wide | rg_bits(rg_f64_of(0x1p52))) - 0x1p52;
}

RG_INLINE rg_u32 low_words(const rg_f64 *doubles) {
    return (rg_u32)_mm256_shuffle_ps((__m256)doubles[0], (__m256)doubles[1], 0x88);
}

RG_INLINE rg_u32 in_lane_order(rg_u32 words) {
    return (rg_u32)_mm256_permute4x64_epi64((__m256i)words, 0xd8);
}

RG_INLINE void transpose_square(rg_u32 *rows) {
    __m256i pairs[8];
    __m256i quads[8];
    for (size_t k = 0; k < 8; k += 2) {
        pairs[k] = _mm256_unpacklo_epi32((__m256i)rows[k], (__m256i)rows[k + 1]);
        pairs[k + 1] = _mm256_unpackhi_epi32((__m256i)rows[k], (__m256i)rows[k + 1]);
    }
    for (size_t k = 0; k < 4; k++) {
        const size_t from = k / 2 * 4 + k % 2;
        quads[2 * k] = _mm256_unpacklo_epi64(pairs[from], pairs[from + 2]);
        quads[2 * k + 1] = _mm256_unpackhi_epi64(pairs[from], pairs[from + 2]);
    }
    for (size_t k = 0; k < 4; k++) {
        rows[k] = (rg_u32)_mm256_permute2x128_si256(quads[k], quads[k + 4], 0x20);
        rows[k + 4] = (rg_u32)_mm256_permute2x128_si256(quads[k], quads[k + 4], 0x31);
    }
}

#elif defined(RG_LANES_NEON)

RG_INLINE rg_f64 load_as_doubles(const uint32_t *from) {
    return vcvtq_f64_u64(vmovl_u32(vld1_u32(from)));
}

RG_INLINE rg_u32 low_words(const rg_f64 *doubles) {
    return vuzp1q_u32((uint32x4_t)doubles[0], (uint32x4_t)doubles[1]);
}

RG_INLINE void transpose_square(rg_u32 *rows) {
    for (int round = 0; round < 2; round++) {
        const uint32x4x2_t even = vzipq_u32(rows[0], rows[2]);
        const uint32x4x2_t odd = vzipq_u32(rows[1], rows[3]);
        rows[0] = even.val[0];
        rows[1] = even.val[1];
        rows[2] = odd.val[0];
        rows[3] = odd.val[1];
    }
}

#else

RG_INLINE rg_f64 load_as_doubles(const uint32_t *from) { return *from; }
RG_INLINE rg_u32 low_words(const rg_f64 *doubles) { return (uint32_t)rg_bits(*doubles); }
RG_INLINE void transpose_square(const rg_u32 *rows) { (void)rows; }

#endif

#ifndef RG_LANES_AVX2
RG_INLINE rg_u32 in_lane_order(rg_u32 words) { return words; }
#endif

// Work on 16-byte cells, for the instruction set being compiled: a table's rows, and Philox's
// blocks.
//
//   load_float_cells    of[j] gets float j of the cell at each lane's place, in bytes from `cells`
//   load_double_cells   the same for two doubles
//
// A vector is one or more cells wide. The zips interleave the low or the high halves of each of its
// cells, and multiply_low gives the 64-bit product of each 64-bit lane's low half with a word.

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
