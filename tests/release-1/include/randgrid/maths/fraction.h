// From draws to fractions of (0, 1).
#pragma once

#include "lanes.h"
#include "transform.h"

// In [2^-33, 1 - 2^-33]. The draw comes as a double.
RG_INLINE rg_f64 rg_fraction(const rg_draw_range *range, rg_f64 draw) {
    return rg_fma(draw, rg_f64_of(range->unit), rg_f64_of(range->bias));
}

// In [2^-65, 1 - 2^-53].
RG_INLINE rg_f64 rg_pair_fraction(const rg_draw_range *range, rg_f64 first, rg_f64 second) {
    const rg_f64 whole = rg_sub(first, rg_f64_of(range->pair_floor));
    const rg_f64 u = rg_mul(rg_add(whole, rg_fraction(range, second)), rg_f64_of(range->pair_unit));
    return rg_min(u, rg_f64_of(1 - 0x1p-53));
}

// In [2^-33, 1 - 2^-24].
RG_INLINE rg_f32 rg_fractionf(const rg_draw_range *range, rg_u32 draw) {
    const rg_f32 u = rg_fmaf(rg_from_unsignedf(draw), rg_f32_of(0x1p-32f), rg_f32_of(range->biasf));
    return rg_minf(u, rg_f32_of(1 - 0x1p-24f));
}

// Single precision cannot hold the exact fraction u near 1/2 or near 1, but it can hold these.

// u - 1/2.
RG_INLINE rg_f32 rg_centredf(const rg_draw_range *range, rg_u32 draw) {
    return rg_fmaf(rg_from_signedf(draw - range->middle), rg_f32_of(0x1p-32f),
                   rg_f32_of(range->biasf));
}

// min(u, 1 - u), in [2^-33, 1/2].
RG_INLINE rg_f32 rg_nearerf(const rg_draw_range *range, rg_u32 draw) {
    const rg_u32 nearer = rg_min_word(draw, range->mirror - draw);
    // Dividing by 2^32 - 208 adds 208 / 2^32 of the numerator, and the shift adds most of that.
    const rg_u32 stretched = nearer + (nearer >> rg_u32_of(range->stretch_shift));
    return rg_fmaf(rg_from_signedf(stretched), rg_f32_of(0x1p-32f), rg_f32_of(range->biasf));
}
