// -ln u for u in [2^-65, 1), with no table.
//
// 2^k u = 1 + f is close to 1, so -ln u = (k ln 2 - f) + (f - ln(1 + f)). The first bracket is
// exact for k = 0 and 1, the only cases in which its terms could cancel, and the second is small.
#pragma once

#include "approximations.h"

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
