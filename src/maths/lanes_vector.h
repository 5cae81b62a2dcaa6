// What all SIMD targets share, through the vector extension of gcc and clang.
// The includer defines RG_VECTOR_BYTES.
#pragma once

typedef double rg_f64 __attribute__((vector_size(RG_VECTOR_BYTES)));
typedef uint64_t rg_u64 __attribute__((vector_size(RG_VECTOR_BYTES)));
typedef float rg_f32 __attribute__((vector_size(RG_VECTOR_BYTES)));
typedef uint32_t rg_u32 __attribute__((vector_size(RG_VECTOR_BYTES)));
enum { RG_WORD_LANES = RG_VECTOR_BYTES / 4, RG_F64_LANES = RG_VECTOR_BYTES / 8 };

// Subtracting zero spreads a scalar over the lanes and, unlike adding it, keeps -0.
RG_INLINE rg_f64 rg_f64_of(double value) { return value - (rg_f64){0}; }
RG_INLINE rg_f32 rg_f32_of(float value) { return value - (rg_f32){0}; }
RG_INLINE rg_u32 rg_u32_of(uint32_t value) { return value - (rg_u32){0}; }
RG_INLINE rg_f64 rg_add(rg_f64 a, rg_f64 b) { return a + b; }
RG_INLINE rg_f64 rg_sub(rg_f64 a, rg_f64 b) { return a - b; }
RG_INLINE rg_f64 rg_mul(rg_f64 a, rg_f64 b) { return a * b; }
RG_INLINE rg_f64 rg_div(rg_f64 a, rg_f64 b) { return a / b; }
RG_INLINE rg_f32 rg_addf(rg_f32 a, rg_f32 b) { return a + b; }
RG_INLINE rg_f32 rg_subf(rg_f32 a, rg_f32 b) { return a - b; }
RG_INLINE rg_f32 rg_mulf(rg_f32 a, rg_f32 b) { return a * b; }
RG_INLINE rg_f32 rg_divf(rg_f32 a, rg_f32 b) { return a / b; }
RG_INLINE rg_u64 rg_bits(rg_f64 value) { return (rg_u64)value; }
RG_INLINE rg_f64 rg_from_bits(rg_u64 bits) { return (rg_f64)bits; }
RG_INLINE rg_u32 rg_bitsf(rg_f32 value) { return (rg_u32)value; }
RG_INLINE rg_f32 rg_from_bitsf(rg_u32 bits) { return (rg_f32)bits; }
