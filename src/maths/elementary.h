// The logarithm, the exponential and the gamma function, as far as the quantile functions need
// them. No result is subnormal, so a program that flushes such numbers to zero gets the same bits.
//
// distributions/elementary.h has another logarithm and exponential, which build the tables. Neither
// set can replace the other, because their last bits differ and users' values depend on both.
#pragma once

#include "formulas.h"
#include "quantile_series.h"

RG_INLINE rg_f64 rg_abs(rg_f64 x) { return rg_from_bits(rg_bits(x) & 0x7fffffffffffffff); }

RG_INLINE rg_f64 rg_clamp(rg_f64 x, double lowest, double highest) {
    return rg_min(rg_max(x, rg_f64_of(lowest)), rg_f64_of(highest));
}

// Adding this to a number below 2^51 rounds it to a whole one, which is left in the sum's low bits.
#define RG_ROUNDER 0x1.8p52

RG_INLINE rg_f64 rg_nearest_whole(rg_f64 x) {
    return rg_sub(rg_add(x, rg_f64_of(RG_ROUNDER)), rg_f64_of(RG_ROUNDER));
}

RG_INLINE rg_f64 rg_lane_log(rg_f64 x) { return -rg_minus_log(x); }

// ln(1 + x). The second term makes up for the rounding of 1 + x.
RG_INLINE rg_f64 rg_lane_log1p(rg_f64 x) {
    const rg_f64 one = rg_f64_of(1);
    const rg_f64 sum = rg_add(one, x);
    return rg_add(rg_lane_log(sum), rg_div(rg_sub(x, rg_sub(sum, one)), sum));
}

// e^x - 1, for |x| up to ln(2) / 2.
RG_INLINE rg_f64 rg_small_expm1(rg_f64 x) { return rg_fma(rg_mul(x, x), rg_exp_series(x), x); }

// The number scale * (1 + excess), where the scale is a power of two.
typedef struct {
    rg_f64 scale, excess;
} rg_exp_parts;

// This is just above the logarithm of the least normal number.
#define RG_LEAST_EXPONENT (-708.396)

RG_INLINE rg_exp_parts rg_split_exp(rg_f64 x) {
    x = rg_clamp(x, RG_LEAST_EXPONENT, 700);
    const rg_f64 shifted = rg_fma(x, rg_f64_of(0x1.71547652b82fep0), rg_f64_of(RG_ROUNDER));
    const rg_f64 doublings = rg_sub(shifted, rg_f64_of(RG_ROUNDER));
    // ln 2 is subtracted in two parts, since one double is not exact enough.
    x = rg_fma(doublings, rg_f64_of(-0x1.62e42fefa39efp-1), x);
    x = rg_fma(doublings, rg_f64_of(-0x1.abc9e3b39803fp-56), x);
    const rg_exp_parts parts = {rg_from_bits((rg_bits(shifted) + 1023) << 52), rg_small_expm1(x)};
    return parts;
}

RG_INLINE rg_f64 rg_lane_exp(rg_f64 x) {
    const rg_exp_parts parts = rg_split_exp(x);
    return rg_fma(parts.scale, parts.excess, parts.scale);
}

// 1 / Gamma(a + 1), for a from 0 to 64.
RG_INLINE rg_f64 rg_inverse_factorial(rg_f64 a) {
    const rg_f64 one = rg_f64_of(1);
    rg_f64 product = one;
    for (int turn = 0; turn < 64 && rg_any(rg_below(one, a)); turn++) {
        product = rg_mul(product, rg_max(a, one));
        a = rg_select(rg_below(one, a), rg_sub(a, one), a);
    }
    return rg_div(rg_inverse_factorial_series(a), product);
}

// ln(a^a e^-a / Gamma(a)). Unlike ln Gamma(a) it stays small, so sums of it do not cancel.
RG_INLINE rg_f64 rg_log_scaled_inverse_gamma(rg_f64 a) {
    const rg_mask is_small = rg_below(a, rg_f64_of(10));
    rg_f64 result = a;
    if (rg_any(rg_not(is_small))) {
        const rg_f64 inverse = rg_div(rg_f64_of(1), a);
        const rg_f64 over_two_pi = rg_mul(a, rg_f64_of(0x1.45f306dc9c883p-3));
        result = rg_fma(-inverse, rg_stirling_series(rg_mul(inverse, inverse)),
                        rg_mul(rg_lane_log(over_two_pi), rg_f64_of(0.5)));
    }
    if (rg_any(is_small)) {
        const rg_f64 inverse_gamma =
            rg_mul(a, rg_inverse_factorial(rg_select(is_small, a, rg_f64_of(1))));
        result = rg_select(
            is_small, rg_add(rg_fma(a, rg_lane_log(a), -a), rg_lane_log(inverse_gamma)), result);
    }
    return result;
}
