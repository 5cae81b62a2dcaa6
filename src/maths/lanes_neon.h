// AArch64 NEON lanes.
#pragma once

#include <arm_neon.h>

#define RG_VECTOR_BYTES 16
#include "lanes_vector.h"

RG_INLINE rg_f64 rg_sqrt(rg_f64 a) { return vsqrtq_f64(a); }
RG_INLINE rg_f64 rg_fma(rg_f64 a, rg_f64 b, rg_f64 c) { return vfmaq_f64(c, a, b); }
RG_INLINE rg_f64 rg_min(rg_f64 a, rg_f64 b) { return vminq_f64(a, b); }
RG_INLINE rg_f64 rg_max(rg_f64 a, rg_f64 b) { return vmaxq_f64(a, b); }
RG_INLINE rg_f32 rg_sqrtf(rg_f32 a) { return vsqrtq_f32(a); }
RG_INLINE rg_f32 rg_fmaf(rg_f32 a, rg_f32 b, rg_f32 c) { return vfmaq_f32(c, a, b); }
RG_INLINE rg_f32 rg_minf(rg_f32 a, rg_f32 b) { return vminq_f32(a, b); }
RG_INLINE rg_f32 rg_maxf(rg_f32 a, rg_f32 b) { return vmaxq_f32(a, b); }
RG_INLINE rg_f32 rg_from_signedf(rg_u32 word) { return vcvtq_f32_s32((int32x4_t)word); }
RG_INLINE rg_f32 rg_from_unsignedf(rg_u32 word) { return vcvtq_f32_u32(word); }
RG_INLINE bool rg_any_below(rg_f64 a, rg_f64 b) { return vmaxvq_u32((uint32x4_t)vcltq_f64(a, b)); }
RG_INLINE bool rg_any_belowf(rg_f32 a, rg_f32 b) { return vmaxvq_u32(vcltq_f32(a, b)); }

RG_INLINE rg_f64 rg_if_below(rg_f64 a, rg_f64 b, rg_f64 x, rg_f64 y) {
    return vbslq_f64(vcltq_f64(a, b), x, y);
}

RG_INLINE rg_f32 rg_if_belowf(rg_f32 a, rg_f32 b, rg_f32 x, rg_f32 y) {
    return vbslq_f32(vcltq_f32(a, b), x, y);
}

RG_INLINE rg_u32 rg_min_word(rg_u32 a, rg_u32 b) { return vminq_u32(a, b); }

RG_INLINE rg_u32 rg_if_below_word(rg_u32 a, rg_u32 b, rg_u32 x, rg_u32 y) {
    return vbslq_u32(vcltq_u32(a, b), x, y);
}

RG_INLINE rg_u32 rg_lookup(const uint32_t table[16], rg_u32 index) {
    const rg_u32 bytes = (index & 15) * 0x04040404U + 0x03020100U;
    return (rg_u32)vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), (uint8x16_t)bytes);
}

typedef rg_u64 rg_mask;
RG_INLINE rg_mask rg_below(rg_f64 a, rg_f64 b) { return vcltq_f64(a, b); }
RG_INLINE rg_mask rg_not(rg_mask mask) { return ~mask; }
RG_INLINE bool rg_any(rg_mask mask) { return vmaxvq_u32((uint32x4_t)mask); }
RG_INLINE rg_f64 rg_select(rg_mask mask, rg_f64 x, rg_f64 y) { return vbslq_f64(mask, x, y); }
