// AVX-512F lanes.
#pragma once

#include <immintrin.h>

#define RG_VECTOR_BYTES 64
#include "lanes_vector.h"

RG_INLINE rg_f64 rg_sqrt(rg_f64 a) { return _mm512_sqrt_pd(a); }
RG_INLINE rg_f64 rg_fma(rg_f64 a, rg_f64 b, rg_f64 c) { return _mm512_fmadd_pd(a, b, c); }
RG_INLINE rg_f64 rg_min(rg_f64 a, rg_f64 b) { return _mm512_min_pd(a, b); }
RG_INLINE rg_f64 rg_max(rg_f64 a, rg_f64 b) { return _mm512_max_pd(a, b); }
RG_INLINE rg_f32 rg_sqrtf(rg_f32 a) { return _mm512_sqrt_ps(a); }
RG_INLINE rg_f32 rg_fmaf(rg_f32 a, rg_f32 b, rg_f32 c) { return _mm512_fmadd_ps(a, b, c); }
RG_INLINE rg_f32 rg_minf(rg_f32 a, rg_f32 b) { return _mm512_min_ps(a, b); }
RG_INLINE rg_f32 rg_maxf(rg_f32 a, rg_f32 b) { return _mm512_max_ps(a, b); }
RG_INLINE rg_f32 rg_from_signedf(rg_u32 word) { return _mm512_cvtepi32_ps((__m512i)word); }
RG_INLINE rg_f32 rg_from_unsignedf(rg_u32 word) { return _mm512_cvtepu32_ps((__m512i)word); }
RG_INLINE bool rg_any_below(rg_f64 a, rg_f64 b) { return _mm512_cmplt_pd_mask(a, b) != 0; }
RG_INLINE bool rg_any_belowf(rg_f32 a, rg_f32 b) { return _mm512_cmplt_ps_mask(a, b) != 0; }

RG_INLINE rg_f64 rg_if_below(rg_f64 a, rg_f64 b, rg_f64 x, rg_f64 y) {
    return _mm512_mask_mov_pd(y, _mm512_cmplt_pd_mask(a, b), x);
}

RG_INLINE rg_f32 rg_if_belowf(rg_f32 a, rg_f32 b, rg_f32 x, rg_f32 y) {
    return _mm512_mask_mov_ps(y, _mm512_cmplt_ps_mask(a, b), x);
}

RG_INLINE rg_u32 rg_min_word(rg_u32 a, rg_u32 b) {
    return (rg_u32)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

RG_INLINE rg_u32 rg_if_below_word(rg_u32 a, rg_u32 b, rg_u32 x, rg_u32 y) {
    const __mmask16 below = _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b);
    return (rg_u32)_mm512_mask_mov_epi32((__m512i)y, below, (__m512i)x);
}

RG_INLINE rg_u32 rg_if_odd(rg_u32 word, uint32_t value) {
    return (rg_u32)_mm512_permutevar_ps((__m512)((rg_u64){0} + ((uint64_t)value << 32)),
                                        (__m512i)word);
}

RG_INLINE rg_u32 rg_lookup(const uint32_t table[16], rg_u32 index) {
    return (rg_u32)_mm512_permutexvar_epi32((__m512i)index, _mm512_loadu_si512(table));
}

// At -O0 gcc defines these intrinsics as macros, which contain a conversion that would be warned
// about.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
RG_INLINE rg_f64 rg_exponent(rg_f64 a) { return _mm512_getexp_pd(a); }
RG_INLINE rg_f32 rg_exponentf(rg_f32 a) { return _mm512_getexp_ps(a); }
#pragma GCC diagnostic pop

typedef unsigned rg_mask;
RG_INLINE rg_mask rg_below(rg_f64 a, rg_f64 b) { return _mm512_cmplt_pd_mask(a, b); }
RG_INLINE rg_mask rg_not(rg_mask mask) { return mask ^ 0xff; }
RG_INLINE bool rg_any(rg_mask mask) { return mask != 0; }

RG_INLINE rg_f64 rg_select(rg_mask mask, rg_f64 x, rg_f64 y) {
    return _mm512_mask_mov_pd(y, (__mmask8)mask, x);
}
