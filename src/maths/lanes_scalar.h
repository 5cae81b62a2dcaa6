// One lane: the portable CPU path, and a CUDA thread.
#pragma once

#include <string.h>

typedef double rg_f64;
typedef uint64_t rg_u64;
typedef float rg_f32;
typedef uint32_t rg_u32;
typedef unsigned rg_mask;
enum { RG_WORD_LANES = 1, RG_F64_LANES = 1 };

#define RG_BIT_CAST(name, to, from)                                                                \
    RG_INLINE to name(from value) {                                                                \
        const union {                                                                              \
            from given;                                                                            \
            to result;                                                                             \
        } both = {value};                                                                          \
        return both.result;                                                                        \
    }
RG_BIT_CAST(rg_bits, rg_u64, rg_f64)
RG_BIT_CAST(rg_from_bits, rg_f64, rg_u64)
RG_BIT_CAST(rg_bitsf, rg_u32, rg_f32)
RG_BIT_CAST(rg_from_bitsf, rg_f32, rg_u32)
#undef RG_BIT_CAST

// randgrid's own build defines RG_HAS_EXACT_FLAGS, since it forbids the compiler to fuse or to
// rearrange arithmetic. A user's build may allow both.
#if defined(__CUDA_ARCH__)
#include "lanes_ptx.h"
#elif !defined(RG_HAS_EXACT_FLAGS)
#include "lanes_guarded.h"
#else
#include <math.h>

RG_INLINE rg_f64 rg_add(rg_f64 a, rg_f64 b) { return a + b; }
RG_INLINE rg_f64 rg_sub(rg_f64 a, rg_f64 b) { return a - b; }
RG_INLINE rg_f64 rg_mul(rg_f64 a, rg_f64 b) { return a * b; }
RG_INLINE rg_f64 rg_div(rg_f64 a, rg_f64 b) { return a / b; }
RG_INLINE rg_f64 rg_sqrt(rg_f64 a) { return sqrt(a); }
RG_INLINE rg_f64 rg_fma(rg_f64 a, rg_f64 b, rg_f64 c) { return fma(a, b, c); }
RG_INLINE rg_f32 rg_addf(rg_f32 a, rg_f32 b) { return a + b; }
RG_INLINE rg_f32 rg_subf(rg_f32 a, rg_f32 b) { return a - b; }
RG_INLINE rg_f32 rg_mulf(rg_f32 a, rg_f32 b) { return a * b; }
RG_INLINE rg_f32 rg_divf(rg_f32 a, rg_f32 b) { return a / b; }
RG_INLINE rg_f32 rg_sqrtf(rg_f32 a) { return sqrtf(a); }
RG_INLINE rg_f32 rg_fmaf(rg_f32 a, rg_f32 b, rg_f32 c) { return fmaf(a, b, c); }
#endif

#ifndef __CUDA_ARCH__
RG_INLINE rg_f32 rg_narrow(rg_f64 a) { return (float)a; }
RG_INLINE rg_f32 rg_minf(rg_f32 a, rg_f32 b) { return a < b ? a : b; }
RG_INLINE rg_f32 rg_maxf(rg_f32 a, rg_f32 b) { return a > b ? a : b; }
#endif

RG_INLINE rg_f64 rg_f64_of(double value) { return value; }
RG_INLINE rg_f32 rg_f32_of(float value) { return value; }
RG_INLINE rg_u32 rg_u32_of(uint32_t value) { return value; }
RG_INLINE rg_f64 rg_min(rg_f64 a, rg_f64 b) { return a < b ? a : b; }
RG_INLINE rg_f64 rg_max(rg_f64 a, rg_f64 b) { return a > b ? a : b; }
RG_INLINE bool rg_any_below(rg_f64 a, rg_f64 b) { return a < b; }
RG_INLINE bool rg_any_belowf(rg_f32 a, rg_f32 b) { return a < b; }
RG_INLINE rg_f64 rg_if_below(rg_f64 a, rg_f64 b, rg_f64 x, rg_f64 y) { return a < b ? x : y; }
RG_INLINE rg_f32 rg_if_belowf(rg_f32 a, rg_f32 b, rg_f32 x, rg_f32 y) { return a < b ? x : y; }
RG_INLINE rg_u32 rg_min_word(rg_u32 a, rg_u32 b) { return a < b ? a : b; }
RG_INLINE rg_u32 rg_if_below_word(rg_u32 a, rg_u32 b, rg_u32 x, rg_u32 y) { return a < b ? x : y; }
RG_INLINE rg_f32 rg_from_signedf(rg_u32 word) { return (float)(int32_t)word; }
RG_INLINE rg_f32 rg_from_unsignedf(rg_u32 word) { return (float)word; }
RG_INLINE rg_u32 rg_lookup(const uint32_t table[16], rg_u32 index) { return table[index & 15]; }
RG_INLINE rg_mask rg_below(rg_f64 a, rg_f64 b) { return a < b; }
RG_INLINE rg_mask rg_not(rg_mask mask) { return mask ^ 1; }
RG_INLINE bool rg_any(rg_mask mask) { return mask != 0; }
RG_INLINE rg_f64 rg_select(rg_mask mask, rg_f64 x, rg_f64 y) { return mask ? x : y; }
