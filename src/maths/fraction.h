// The constants that turn a recipe's draws into its values, and the step from draws to fractions of
// (0, 1).
#pragma once

#include <stdint.h>

#include "lanes.h"

// How a generator's draws map onto (0, 1).
typedef struct {
    double unit, bias;            // u = draw * unit + bias
    double pair_floor, pair_unit; // at resolution 53, u = (first - pair_floor + u2) * pair_unit
    float biasf;
    uint32_t mirror;        // draws w and mirror - w have fractions that add up to 1
    uint32_t stretch_shift; // 25 where the denominator is 2^32 - 208; 31 where it is 2^32
    uint32_t middle;        // the lowest draw whose fraction is at least 1/2
} rg_draw_range;

// The range of generators whose draws are any 32-bit words.
#define RG_WORD_RANGE                                                                              \
    { 0x1p-32, 0x1p-33, 0, 0x1p-32, 0x1p-33f, UINT32_MAX, 31, 1U << 31 }

// A distribution's parameters, already rounded to the output type.
typedef struct {
    double scale, shift, lowest, highest;
    float scalef, shiftf, lowestf, highestf;
    uint32_t is_standard; // a uniform on (0, 1), which needs no scaling
} rg_scaling;

typedef enum {
    RG_WORD,
    RG_FLOAT32,
    RG_FLOAT64,
    RG_FLOAT64_PAIR,
    RG_INT32,
    RG_INT64,
    RG_INT32_PAIR,
    RG_INT64_PAIR
} rg_precision;

// Whether a value takes two draws, and whether it has eight bytes.
#define RG_IS_PAIR(precision) ((precision) == RG_FLOAT64_PAIR || (precision) >= RG_INT32_PAIR)
#define RG_DRAWS_PER_VALUE(precision) (RG_IS_PAIR(precision) ? 2U : 1U)
#define RG_IS_WIDE(precision)                                                                      \
    ((precision) == RG_FLOAT64 || (precision) == RG_FLOAT64_PAIR || (precision) == RG_INT64 ||     \
     (precision) == RG_INT64_PAIR)

typedef struct {
    // RANDGRID_UNIFORM, _EXPONENTIAL, _NORMAL or _BITS for a formula, or a kind from table.h.
    uint32_t kind;
    uint32_t precision; // rg_precision
    rg_draw_range range;
    rg_scaling scaling;
} rg_transform;

// Whether a transform is one of the two long formulas that only sequence version 1 uses.
#define RG_IS_VERSION_1_KIND(kind) ((kind) == RANDGRID_EXPONENTIAL || (kind) == RANDGRID_NORMAL)

// A draw stands for an exact fraction u: (w + 1/2) / 2^32 for a 32-bit word w, and z / (2^32 - 208)
// for MRG32k3a's z. The constants in rg_draw_range let one formula serve both. A double holds u to
// within an ulp. A float has only 24 bits, so near 1/2 and near 1 it would lose what the tails and
// the centre of a distribution depend on. Single-precision code therefore takes the distance from
// 1/2, or from the nearer end, in integers first, and rounds only that.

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

// Returns a number whose whole part is uniform among the `count` whole numbers from 0 on. The
// product alone could round up to `count`.
RG_INLINE rg_f64 rg_scaled_below(rg_f64 count, rg_f64 u) {
    return rg_min(rg_mul(count, u), rg_sub(count, rg_f64_of(1)));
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
