// Exponential values: mean * -ln u.
#pragma once

#include "fraction.h"
#include "logarithm.h"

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
