// Picks the lane types that the algorithm headers are written over.
//
// Every lane header supplies rg_f64, rg_u64, rg_f32 and rg_u32. The integer types take C's
// operators. Floating-point work goes through functions (suffix f for single precision), each of
// which rounds once, so that no compiler can fuse or approximate it:
//
//   rg_f64_of  rg_add  rg_sub  rg_mul  rg_div  rg_sqrt  rg_fma  rg_min  rg_max
//   rg_if_below(a, b, x, y)   a < b ? x : y in each lane (rg_if_below_word for unsigned words)
//   rg_any_below(a, b)        a < b in some lane
//   rg_if_odd(word, value)    value in the lanes where word is odd, and 0 in the others
//   rg_exponent(a)            log2 a, for a power of two
//   rg_bits  rg_from_bits  rg_from_signedf  rg_from_unsignedf  rg_u32_of  rg_min_word
//   rg_lookup(table, index)   by the low four bits, in a table where t[i ^ j] = t[i] ^ t[j]
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A GPU takes a double from constant memory in one instruction, and a literal one in three.
#ifdef __CUDACC__
#define RG_INLINE static __device__ __forceinline__
#define RG_TABLE static __constant__
#else
#define RG_TABLE static const
#define RG_INLINE static inline __attribute__((always_inline))
#endif

#if defined(RG_LANES_AVX512)
#include "lanes_avx512.h"
#elif defined(RG_LANES_AVX2)
#include "lanes_avx2.h"
#elif defined(RG_LANES_NEON)
#include "lanes_neon.h"
#else
#include "lanes_scalar.h"
#endif

#ifndef __CUDA_ARCH__
// Returns a + b if that sum carries, and otherwise a + b + extra.
RG_INLINE uint32_t rg_add_and_unless_carry(uint32_t a, uint32_t b, uint32_t extra) {
    return a + b < a ? a + b : a + b + extra;
}
#endif

#if !defined(RG_LANES_AVX512) && !defined(RG_LANES_AVX2)
RG_INLINE rg_u32 rg_if_odd(rg_u32 word, uint32_t value) { return (0U - (word & 1)) & value; }
#endif

#ifndef RG_LANES_AVX512 // AVX-512 has instructions for these.
RG_INLINE rg_f64 rg_exponent(rg_f64 a) {
    return rg_sub(rg_from_bits(rg_bits(a) >> 52 | 0x4330000000000000), rg_f64_of(0x1p52 + 1023));
}

RG_INLINE rg_f32 rg_exponentf(rg_f32 a) { return rg_from_signedf((rg_bitsf(a) >> 23) - 127); }
#endif
