// From draws to fractions of (0, 1).
//
// A draw stands for an exact fraction u: (w + 1/2) / 2^32 for a 32-bit word w, and z / (2^32 - 208)
// for MRG32k3a's z. The constants in rg_draw_range let one formula serve both. A double holds u to
// within an ulp. A float has only 24 bits, so near 1/2 and near 1 it would lose what the tails and
// the centre of a distribution depend on. Single-precision code therefore takes the distance from
// 1/2, or from the nearer end, in integers first, and rounds only that.
#pragma once

#include "lanes.h"
#include "transform.h"

// Returns the fraction of one draw, which is in [2^-33, 1 - 2^-33]. The draw is passed as a double.
RG_INLINE rg_f64 rg_fraction(const rg_draw_range *range, rg_f64 draw) {
    return rg_fma(draw, rg_f64_of(range->unit), rg_f64_of(range->bias));
}

// Returns the fraction of two draws, which is in [2^-65, 1 - 2^-53].
RG_INLINE rg_f64 rg_pair_fraction(const rg_draw_range *range, rg_f64 first, rg_f64 second) {
    const rg_f64 whole = rg_sub(first, rg_f64_of(range->pair_floor));
    const rg_f64 u = rg_mul(rg_add(whole, rg_fraction(range, second)), rg_f64_of(range->pair_unit));
    return rg_min(u, rg_f64_of(1 - 0x1p-53));
}

// Returns the fraction of one draw as a float, which is in [2^-33, 1 - 2^-24].
RG_INLINE rg_f32 rg_fractionf(const rg_draw_range *range, rg_u32 draw) {
    const rg_f32 u = rg_fmaf(rg_from_unsignedf(draw), rg_f32_of(0x1p-32f), rg_f32_of(range->biasf));
    return rg_minf(u, rg_f32_of(1 - 0x1p-24f));
}

// Returns u - 1/2.
RG_INLINE rg_f32 rg_centredf(const rg_draw_range *range, rg_u32 draw) {
    return rg_fmaf(rg_from_signedf(draw - range->middle), rg_f32_of(0x1p-32f),
                   rg_f32_of(range->biasf));
}

// Returns min(u, 1 - u), which is in [2^-33, 1/2].
RG_INLINE rg_f32 rg_nearerf(const rg_draw_range *range, rg_u32 draw) {
    const rg_u32 nearer = rg_min_word(draw, range->mirror - draw);
    // For MRG32k3a, n / (2^32 - 208) is about (n + 208 n / 2^32) / 2^32. n >> 25 is 128 n / 2^32,
    // which leaves a relative error of 80 / 2^32, a third of an ulp. For words the shift gives 0.
    const rg_u32 stretched = nearer + (nearer >> rg_u32_of(range->stretch_shift));
    return rg_fmaf(rg_from_signedf(stretched), rg_f32_of(0x1p-32f), rg_f32_of(range->biasf));
}
