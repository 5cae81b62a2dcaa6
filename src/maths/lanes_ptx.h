// A CUDA thread's arithmetic. Single precision is spelled in PTX because nvcc's -ftz=true changes
// even the _rn intrinsics, and users compile this header with their own flags.
#pragma once

RG_INLINE rg_f64 rg_add(rg_f64 a, rg_f64 b) { return __dadd_rn(a, b); }
RG_INLINE rg_f64 rg_sub(rg_f64 a, rg_f64 b) { return __dsub_rn(a, b); }
RG_INLINE rg_f64 rg_mul(rg_f64 a, rg_f64 b) { return __dmul_rn(a, b); }
RG_INLINE rg_f64 rg_div(rg_f64 a, rg_f64 b) { return __ddiv_rn(a, b); }
RG_INLINE rg_f64 rg_sqrt(rg_f64 a) { return __dsqrt_rn(a); }
RG_INLINE rg_f64 rg_fma(rg_f64 a, rg_f64 b, rg_f64 c) { return __fma_rn(a, b, c); }

#define RG_PTX_BINARY(name, instruction)                                                           \
    RG_INLINE rg_f32 name(rg_f32 a, rg_f32 b) {                                                    \
        rg_f32 result;                                                                             \
        asm(instruction " %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));                           \
        return result;                                                                             \
    }
RG_PTX_BINARY(rg_addf, "add.rn.f32")
RG_PTX_BINARY(rg_subf, "sub.rn.f32")
RG_PTX_BINARY(rg_mulf, "mul.rn.f32")
RG_PTX_BINARY(rg_divf, "div.rn.f32")
RG_PTX_BINARY(rg_minf, "min.f32")
RG_PTX_BINARY(rg_maxf, "max.f32")
#undef RG_PTX_BINARY

RG_INLINE rg_f32 rg_sqrtf(rg_f32 a) {
    rg_f32 result;
    asm("sqrt.rn.f32 %0, %1;" : "=f"(result) : "f"(a));
    return result;
}

RG_INLINE rg_f32 rg_narrow(rg_f64 a) {
    rg_f32 result;
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(result) : "d"(a));
    return result;
}

RG_INLINE rg_f32 rg_fmaf(rg_f32 a, rg_f32 b, rg_f32 c) {
    rg_f32 result;
    asm("fma.rn.f32 %0, %1, %2, %3;" : "=f"(result) : "f"(a), "f"(b), "f"(c));
    return result;
}

// Written in C this costs nvcc two more instructions, of the 18 that a draw takes.
RG_INLINE uint32_t rg_add_and_unless_carry(uint32_t a, uint32_t b, uint32_t extra) {
    uint32_t sum;
    asm("{ .reg .pred plain; .reg .u32 total, carry;"
        "add.cc.u32 total, %1, %2; addc.u32 carry, 0, 0;"
        "setp.eq.u32 plain, carry, 0; @plain add.u32 total, total, %3; mov.u32 %0, total; }"
        : "=r"(sum)
        : "r"(a), "r"(b), "r"(extra));
    return sum;
}

RG_INLINE uint32_t rg_reverse_bits(uint32_t word) { return __brev(word); }
RG_INLINE uint32_t rg_lowest_bit(uint32_t word) { return (uint32_t)__ffs((int)word) - 1; }
