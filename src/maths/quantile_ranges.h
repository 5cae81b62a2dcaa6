// The ranges of the quantile functions' arguments, for targets with one lane.
//
// The tests compare bits, because a compiler that was told to assume finite numbers would let a NaN
// through a comparison of doubles. The bits of positive doubles are in the same order as the
// doubles, and those of a NaN or a negative number come after them all.
#pragma once

#include "lanes.h"

// The bounds must not be negative. Minus zero counts as 0, since a product such as x (x - 1) gives
// it.
RG_INLINE bool rg_is_within(double x, double lowest, double highest) {
    const uint64_t bits = rg_bits(x) << 1 == 0 ? 0 : rg_bits(x);
    return bits - rg_bits(lowest) <= rg_bits(highest) - rg_bits(lowest);
}

RG_INLINE bool rg_is_fraction(double u) { return rg_is_within(u, 0x1p-65, 1 - 0x1p-53); }
RG_INLINE bool rg_is_poisson_mean(double mean) { return rg_is_within(mean, 0, 2e9); }
RG_INLINE bool rg_is_trials(int64_t trials) { return trials >= 0 && trials <= 2000000000; }
RG_INLINE bool rg_is_probability(double probability) { return rg_is_within(probability, 0, 1); }

// The nearest float to 0.01 is a little below it, and is allowed too.
RG_INLINE bool rg_is_gamma_shape(double alpha) { return rg_is_within(alpha, (double)0.01F, 1e9); }
RG_INLINE bool rg_is_beta_shape(double shape) { return rg_is_within(shape, 0.05, 1e5); }

RG_INLINE double rg_not_a_number(void) { return rg_from_bits(0x7ff8000000000000); }
