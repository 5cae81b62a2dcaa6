// Division by a number that the host knows beforehand, in one product and a shift.
#pragma once

#include "maths/lanes.h"

// For n below 2^31, n / d is n * multiplier >> shift.
typedef struct {
    uint32_t d, multiplier, shift;
} rg_divisor;

static inline rg_divisor rg_divisor_of(uint32_t d) {
    uint32_t shift = 31;
    while (UINT64_C(1) << (shift - 31) < d)
        shift++;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no caller divides by 0
    const rg_divisor divisor = {d, (uint32_t)(((UINT64_C(1) << shift) + d - 1) / d), shift};
    return divisor;
}

RG_INLINE uint32_t rg_quotient(uint32_t n, rg_divisor divisor) {
    return (uint32_t)((uint64_t)n * divisor.multiplier >> divisor.shift);
}
