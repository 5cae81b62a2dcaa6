// The distributions that are computed by a formula and need no table: the uniform, and the
// exponential and the normal of sequence version 1.
#pragma once

#include "approximations.h"
#include "fraction.h"

// Uniform values, strictly between the bounds.
RG_INLINE rg_f64 rg_uniform(const rg_scaling *scaling, rg_f64 u) {
    if (scaling->is_standard)
        return u;
    const rg_f64 x = rg_fma(rg_f64_of(scaling->scale), u, rg_f64_of(scaling->shift));
    return rg_min(rg_max(x, rg_f64_of(scaling->lowest)), rg_f64_of(scaling->highest));
}

RG_INLINE rg_f32 rg_uniformf(const rg_scaling *scaling, const rg_draw_range *range, rg_u32 draw) {
    const rg_f32 u = rg_fractionf(range, draw);
    if (scaling->is_standard)
        return u;
    const rg_f32 x = rg_fmaf(rg_f32_of(scaling->scalef), u, rg_f32_of(scaling->shiftf));
    return rg_minf(rg_maxf(x, rg_f32_of(scaling->lowestf)), rg_f32_of(scaling->highestf));
}

// -ln u for u in [2^-1022, 2^1021], with no table.
//
// 2^k u = 1 + f is close to 1, so -ln u = (k ln 2 - f) + (f - ln(1 + f)). The first bracket is
// exact for k = 0 and 1, the only cases in which its terms could cancel, and the second is small.
RG_INLINE rg_f64 rg_minus_log(rg_f64 u) {
    // 1 + f is between about sqrt(1/2) and sqrt(2).
    const rg_f64 two_to_k = rg_from_bits((0x7fe6a09e00000000 - rg_bits(u)) & 0x7ff0000000000000);
    const rg_f64 f = rg_fma(u, two_to_k, rg_f64_of(-1));
    const rg_f64 leading = rg_fma(rg_exponent(two_to_k), rg_f64_of(0x1.62e42fefa39efp-1), -f);
    // ln(1 + f) = 2 atanh(s), and 2 s = f - s f.
    const rg_f64 s = rg_div(f, rg_add(f, rg_f64_of(2)));
    const rg_f64 z = rg_mul(s, s);
    return rg_fma(s, rg_fma(-z, rg_atanh_series(z), f), leading);
}

// -ln(whole + part), where whole is 0 or 1. The sum is never rounded, so u may be close to 1.
RG_INLINE rg_f32 rg_minus_logf(rg_f32 whole, rg_f32 part) {
    // 1 + f is between about 2/3 and 4/3.
    const rg_u32 rounded = rg_bitsf(rg_addf(whole, part));
    const rg_f32 two_to_k = rg_from_bitsf((0x7f2aaaaa - rounded) & 0x7f800000);
    const rg_f32 f = rg_fmaf(part, two_to_k, rg_fmaf(whole, two_to_k, rg_f32_of(-1)));
    const rg_f32 leading = rg_fmaf(rg_exponentf(two_to_k), rg_f32_of(0x1.62e43p-1f), -f);
    return rg_fmaf(rg_mulf(f, f), rg_log_seriesf(f), leading);
}

// Exponential values: mean * -ln u.
RG_INLINE rg_f64 rg_exponential(const rg_scaling *scaling, rg_f64 u) {
    return rg_mul(rg_f64_of(scaling->scale), rg_minus_log(u));
}

RG_INLINE rg_f32 rg_exponentialf(const rg_scaling *scaling, const rg_draw_range *range,
                                 rg_u32 draw) {
    const rg_u32 middle = rg_u32_of(range->middle);
    const rg_f32 nearer = rg_nearerf(range, draw);
    const rg_u32 whole = rg_if_below_word(draw, middle, rg_u32_of(0), rg_bitsf(rg_f32_of(1)));
    const rg_u32 part = rg_if_below_word(draw, middle, rg_bitsf(nearer), rg_bitsf(-nearer));
    return rg_mulf(rg_f32_of(scaling->scalef),
                   rg_minus_logf(rg_from_bitsf(whole), rg_from_bitsf(part)));
}

// Normal values by inversion, as sequence version 1 makes them: for u in [2^-65, 1 - 2^-53], within
// 6 ulp. The worst over all 2^32 draws is 4.6 ulp in double precision and 4.8 in single.
//
// With q = u - 1/2 the quantile is odd in q, and near the centre is sqrt(2 pi) q. So it is computed
// as q (sqrt(2 pi) + q^2 R), where R is a rational function of u (1 - u) whose coefficients are
// positive and cannot cancel. That covers u (1 - u) >= 2^-9, all but 0.4% of draws, so most vectors
// and warps need no logarithm.
//
// In the tails the quantile is nearly linear in t = sqrt(-ln min(u, 1 - u)), which starts at about
// 2.5. It is computed as the line -1.5 t plus a smaller rational function of t - 2.5, which keeps
// that function's rounding errors small in the sum. A lane takes the tail by its own u alone.
RG_INLINE rg_f64 rg_standard_normal(rg_f64 u) {
    const rg_f64 edge = rg_f64_of(0x1p-9);
    const rg_f64 q = rg_sub(u, rg_f64_of(0.5));
    const rg_f64 product = rg_fma(-u, u, u);
    const rg_f64 slope = rg_f64_of(0x1.40d931ff62706p+1);
    rg_f64 x = rg_mul(q, rg_fma(rg_mul(q, q), rg_normal_centre(product), slope));
    if (rg_any_below(product, edge)) {
        const rg_f64 t = rg_sqrt(rg_minus_log(rg_min(u, rg_sub(rg_f64_of(1), u))));
        const rg_f64 lower = rg_fma(t, rg_f64_of(-1.5), rg_normal_tail(rg_sub(t, rg_f64_of(2.5))));
        x = rg_if_below(product, edge, rg_if_below(q, rg_f64_of(0), lower, -lower), x);
    }
    return x;
}

RG_INLINE rg_f64 rg_normal(const rg_scaling *scaling, rg_f64 u) {
    return rg_fma(rg_f64_of(scaling->scale), rg_standard_normal(u), rg_f64_of(scaling->shift));
}

RG_INLINE rg_f32 rg_normalf(const rg_scaling *scaling, const rg_draw_range *range, rg_u32 draw) {
    const rg_f32 edge = rg_f32_of(0x1p-9f);
    const rg_f32 q = rg_centredf(range, draw);
    const rg_f32 nearer = rg_nearerf(range, draw);
    const rg_f32 product = rg_fmaf(-nearer, nearer, nearer);
    const rg_f32 slope = rg_f32_of(0x1.40d932p+1f);
    rg_f32 x = rg_mulf(q, rg_fmaf(rg_mulf(q, q), rg_normal_centref(product), slope));
    if (rg_any_belowf(product, edge)) {
        const rg_f32 t = rg_sqrtf(rg_minus_logf(rg_f32_of(0), nearer));
        const rg_f32 lower =
            rg_fmaf(t, rg_f32_of(-1.5f), rg_normal_tailf(rg_subf(t, rg_f32_of(2.5f))));
        x = rg_if_belowf(product, edge, rg_if_belowf(q, rg_f32_of(0), lower, -lower), x);
    }
    return rg_fmaf(rg_f32_of(scaling->scalef), x, rg_f32_of(scaling->shiftf));
}

// The transforms that need no table, from which every back end builds its loops and kernels.
// X(CONSTANT, name) stands for rg_name (double precision) and rg_namef (single precision).
#define RG_DISTRIBUTIONS(X)                                                                        \
    X(RANDGRID_UNIFORM, uniform)                                                                   \
    X(RANDGRID_EXPONENTIAL, exponential)                                                           \
    X(RANDGRID_NORMAL, normal)
