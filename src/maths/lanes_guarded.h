// One lane's arithmetic in a user's host code, which is compiled with flags that we do not choose.
//
// A compiler may fuse a product with a sum, as gcc does by default, and under -ffast-math it may
// rearrange whole expressions. Either changes the bits. Pragmas do not prevent that reliably. So on
// x86-64 and AArch64 each operation is one instruction of inline assembly, which a compiler cannot
// see into. On other processors each product is hidden from the compiler, and -ffast-math is
// refused.
#pragma once

#if !defined(__GNUC__)
#error "randgrid's headers need gcc, clang, or a compiler with their inline assembly"
#endif

#if __FLT_EVAL_METHOD__ == 2 || (defined(__i386__) && !defined(__SSE2_MATH__))
#error "x87 arithmetic rounds twice, which would change randgrid's values: use -mfpmath=sse"
#endif

// No macro reveals this option, so the compiler is given an array of negative size instead.
typedef char rg_cannot_be_used_with_fsingle_precision_constant[sizeof 0.5 == 8 ? 1 : -1];

#if defined(__x86_64__) && !defined(__HIP_DEVICE_COMPILE__)

// Mixing SSE instructions with a program's AVX instructions would be slow. The braces give each
// instruction in both of the assembler's syntaxes.
#ifdef __AVX__
#define RG_BINARY(name, type, instruction)                                                         \
    RG_INLINE type name(type a, type b) {                                                          \
        type result;                                                                               \
        __asm__("v" instruction " {%2, %1, %0|%0, %1, %2}" : "=x"(result) : "x"(a), "x"(b));       \
        return result;                                                                             \
    }
#define RG_ROOT(instruction) "v" instruction " %0, %0, %0"
#else
#define RG_BINARY(name, type, instruction)                                                         \
    RG_INLINE type name(type a, type b) {                                                          \
        __asm__(instruction " {%1, %0|%0, %1}" : "+x"(a) : "x"(b));                                \
        return a;                                                                                  \
    }
#define RG_ROOT(instruction) instruction " %0, %0"
#endif

#ifdef __FMA__
#define RG_FUSED(name, type, suffix, digits)                                                       \
    RG_INLINE type name(type a, type b, type c) {                                                  \
        __asm__("vfmadd213" suffix " {%2, %1, %0|%0, %1, %2}" : "+x"(a) : "x"(b), "x"(c));         \
        return a;                                                                                  \
    }
#else
#include "software_fma.h"

// The program is built for any x86-64 processor, but nearly all of those have the instruction. It
// is volatile so that it is not moved ahead of the test.
#define RG_FUSED(name, type, suffix, digits)                                                       \
    RG_INLINE type name(type a, type b, type c) {                                                  \
        if (__builtin_expect(!__builtin_cpu_supports("fma"), 0))                                   \
            return (type)rg_software_fma((double)a, (double)b, (double)c, digits);                 \
        __asm__ __volatile__("vfmadd213" suffix " {%2, %1, %0|%0, %1, %2}"                         \
                             : "+x"(a)                                                             \
                             : "x"(b), "x"(c));                                                    \
        return a;                                                                                  \
    }
#endif

#define RG_OPERATIONS(f, type, suffix, digits)                                                     \
    RG_BINARY(rg_add##f, type, "add" suffix)                                                       \
    RG_BINARY(rg_sub##f, type, "sub" suffix)                                                       \
    RG_BINARY(rg_mul##f, type, "mul" suffix)                                                       \
    RG_BINARY(rg_div##f, type, "div" suffix)                                                       \
    RG_FUSED(rg_fma##f, type, suffix, digits)                                                      \
    RG_INLINE type rg_sqrt##f(type a) {                                                            \
        __asm__(RG_ROOT("sqrt" suffix) : "+x"(a));                                                 \
        return a;                                                                                  \
    }
RG_OPERATIONS(, double, "sd", 53)
RG_OPERATIONS(f, float, "ss", 24)
#undef RG_FUSED
#undef RG_ROOT

#elif defined(__aarch64__) && !defined(__HIP_DEVICE_COMPILE__)

// `r` is the prefix that names a register by its width.
#define RG_BINARY(name, type, instruction, r)                                                      \
    RG_INLINE type name(type a, type b) {                                                          \
        type result;                                                                               \
        __asm__(instruction r "0," r "1," r "2" : "=w"(result) : "w"(a), "w"(b));                  \
        return result;                                                                             \
    }

#define RG_OPERATIONS(f, type, r)                                                                  \
    RG_BINARY(rg_add##f, type, "fadd", r)                                                          \
    RG_BINARY(rg_sub##f, type, "fsub", r)                                                          \
    RG_BINARY(rg_mul##f, type, "fmul", r)                                                          \
    RG_BINARY(rg_div##f, type, "fdiv", r)                                                          \
    RG_INLINE type rg_sqrt##f(type a) {                                                            \
        __asm__("fsqrt" r "0," r "0" : "+w"(a));                                                   \
        return a;                                                                                  \
    }                                                                                              \
    RG_INLINE type rg_fma##f(type a, type b, type c) {                                             \
        type result;                                                                               \
        __asm__("fmadd" r "0," r "1," r "2," r "3" : "=w"(result) : "w"(a), "w"(b), "w"(c));       \
        return result;                                                                             \
    }
RG_OPERATIONS(, double, " %d")
RG_OPERATIONS(f, float, " %s")

#else

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "on this processor -ffast-math would change randgrid's values: add -fno-fast-math"
#endif

// An AMD GPU hides a product in a vector register, and any other processor in memory.
#ifdef __AMDGCN__
#define RG_HIDDEN "+v"
#else
#define RG_HIDDEN "+m"
#endif

#define RG_OPERATIONS(f, type)                                                                     \
    RG_INLINE type rg_add##f(type a, type b) { return a + b; }                                     \
    RG_INLINE type rg_sub##f(type a, type b) { return a - b; }                                     \
    RG_INLINE type rg_div##f(type a, type b) { return a / b; }                                     \
    RG_INLINE type rg_sqrt##f(type a) { return __builtin_sqrt##f(a); }                             \
    RG_INLINE type rg_fma##f(type a, type b, type c) { return __builtin_fma##f(a, b, c); }         \
    RG_INLINE type rg_mul##f(type a, type b) {                                                     \
        type product = a * b;                                                                      \
        __asm__("" : RG_HIDDEN(product));                                                          \
        return product;                                                                            \
    }
RG_OPERATIONS(, double)
RG_OPERATIONS(f, float)
#undef RG_HIDDEN

#endif

#undef RG_BINARY
#undef RG_OPERATIONS
