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
//
// An rg_mask holds a truth value for each lane of an rg_f64. Masks take the operators & and |:
//
//   rg_below(a, b)  rg_not(mask)  rg_any(mask)  rg_select(mask, x, y)
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined(__CUDACC__)
#define RG_FUNCTION static __host__ __device__ inline
#define RG_INLINE static __host__ __device__ __forceinline__
#elif defined(__HIP__)
#define RG_FUNCTION static inline __attribute__((host, device, unused))
#define RG_INLINE RG_FUNCTION __attribute__((always_inline))
#else
#define RG_FUNCTION static inline
#define RG_INLINE static inline __attribute__((always_inline))
#endif

// RG_COEFFICIENTS declares a list of doubles, and RG_LIST gives its address. A GPU takes a double
// from constant memory in one instruction, and a literal one in three. The host cannot read that
// memory, so under CUDA each list is declared twice.
#ifdef __CUDACC__
#define RG_COEFFICIENTS(name, ...)                                                                 \
    static __constant__ double name##_on_device[] __attribute__((unused)) = {__VA_ARGS__};         \
    static const double name[] __attribute__((unused)) = {__VA_ARGS__}
#else
#define RG_COEFFICIENTS(name, ...) static const double name[] = {__VA_ARGS__}
#endif
#ifdef __CUDA_ARCH__
#define RG_LIST(name) name##_on_device
#else
#define RG_LIST(name) name
#endif

// Asks for the next loop to be unrolled whole. Its count must be a constant, of at most 16.
#if defined(__CUDA_ARCH__)
#define RG_UNROLL _Pragma("unroll")
#elif defined(__GNUC__) && __GNUC__ >= 8 && !defined(__CUDACC__)
#define RG_UNROLL _Pragma("GCC unroll 16")
#else
#define RG_UNROLL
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
