// AVX2 and FMA lanes.
#pragma once

#include <immintrin.h>

#define RG_VECTOR_BYTES 32
#include "lanes_vector.h"

RG_INLINE rg_f64 rg_sqrt(rg_f64 a) { return _mm256_sqrt_pd(a); }
RG_INLINE rg_f64 rg_fma(rg_f64 a, rg_f64 b, rg_f64 c) { return _mm256_fmadd_pd(a, b, c); }
RG_INLINE rg_f64 rg_min(rg_f64 a, rg_f64 b) { return _mm256_min_pd(a, b); }
RG_INLINE rg_f64 rg_max(rg_f64 a, rg_f64 b) { return _mm256_max_pd(a, b); }
RG_INLINE rg_f32 rg_sqrtf(rg_f32 a) { return _mm256_sqrt_ps(a); }
RG_INLINE rg_f32 rg_fmaf(rg_f32 a, rg_f32 b, rg_f32 c) { return _mm256_fmadd_ps(a, b, c); }
RG_INLINE rg_f32 rg_minf(rg_f32 a, rg_f32 b) { return _mm256_min_ps(a, b); }
RG_INLINE rg_f32 rg_maxf(rg_f32 a, rg_f32 b) { return _mm256_max_ps(a, b); }
RG_INLINE rg_f32 rg_from_signedf(rg_u32 word) { return _mm256_cvtepi32_ps((__m256i)word); }
RG_INLINE bool rg_any_below(rg_f64 a, rg_f64 b) { return _mm256_movemask_pd((rg_f64)(a < b)); }
RG_INLINE bool rg_any_belowf(rg_f32 a, rg_f32 b) { return _mm256_movemask_ps((rg_f32)(a < b)); }

// Both halves convert exactly, so the fma is the only rounding.
RG_INLINE rg_f32 rg_from_unsignedf(rg_u32 word) {
    return rg_fmaf(rg_from_signedf(word >> 16), rg_f32_of(65536), rg_from_signedf(word & 0xffff));
}

RG_INLINE rg_f64 rg_if_below(rg_f64 a, rg_f64 b, rg_f64 x, rg_f64 y) {
    return _mm256_blendv_pd(y, x, (rg_f64)(a < b));
}

RG_INLINE rg_f32 rg_if_belowf(rg_f32 a, rg_f32 b, rg_f32 x, rg_f32 y) {
    return _mm256_blendv_ps(y, x, (rg_f32)(a < b));
}

RG_INLINE rg_u32 rg_min_word(rg_u32 a, rg_u32 b) {
    return (rg_u32)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

RG_INLINE rg_u32 rg_if_below_word(rg_u32 a, rg_u32 b, rg_u32 x, rg_u32 y) {
    return (rg_u32)_mm256_blendv_epi8((__m256i)x, (__m256i)y, (__m256i)(a >= b));
}

// Two lookups of two bits stay within the register's halves, which is quicker than crossing them.
RG_INLINE rg_u32 rg_lookup(const uint32_t table[16], rg_u32 index) {
    const rg_u32 low = {0, table[1], table[2], table[3], 0, table[1], table[2], table[3]};
    const rg_u32 high = {0, table[4], table[8], table[12], 0, table[4], table[8], table[12]};
    return (rg_u32)_mm256_permutevar_ps((__m256)low, (__m256i)index) ^
           (rg_u32)_mm256_permutevar_ps((__m256)high, (__m256i)(index >> 2));
}

RG_INLINE rg_u32 rg_if_odd(rg_u32 word, uint32_t value) {
    return (rg_u32)_mm256_permutevar_ps((__m256)((rg_u64){0} + ((uint64_t)value << 32)),
                                        (__m256i)word);
}

typedef rg_u64 rg_mask;
RG_INLINE rg_mask rg_below(rg_f64 a, rg_f64 b) { return (rg_mask)(a < b); }
RG_INLINE rg_mask rg_not(rg_mask mask) { return ~mask; }
RG_INLINE bool rg_any(rg_mask mask) { return _mm256_movemask_pd((rg_f64)mask); }

RG_INLINE rg_f64 rg_select(rg_mask mask, rg_f64 x, rg_f64 y) {
    return _mm256_blendv_pd(y, x, (rg_f64)mask);
}
