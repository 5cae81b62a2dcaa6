// Quantiles from a table of polynomials: sequence version 2's way to every continuous distribution.
//
// Let v = min(u, 1 - u). Each octave of v, on each side of the median, is cut into 2^k rows, and a
// row holds one polynomial in t, the distance of v's significand from the row's middle. So the
// rows shrink towards the tails as fast as a quantile function steepens, and v's own exponent and
// top k bits are the row's number: there is no search, division or logarithm. v is scaled by a
// power of two that gives the least v the least normal exponent, so the number needs no offset.
// v = 1/2 has a row to itself, which gives the median exactly.
//
//   precision       least v   degree   16-byte cells in a row        relative error allowed
//   float32         2^-33     3        1: four floats                2^-21
//   float64         2^-33     5        2: four doubles, see below    2^-34
//   resolution 53   2^-65     7        4: eight doubles              2^-44
//
// A GPU's rate is set by the bytes of a row. The error allowed leaves spare bits in the higher
// coefficients, so in float64 c5 lies in the low 24 bits of c2, and c4 in the low 28 bits of c3.
#pragma once

#include <stddef.h>

#include "fraction.h"

// A table of polynomials. search.h uses the same struct for another kind of table, and says what
// the members mean there.
typedef struct {
    const void *cells;
    // The distance from one cell of a row to its next. Cell j of every row lies in plane j.
    uint32_t plane_bytes;
    uint32_t row_bits; // k
    uint32_t bytes;
    // A table that lasts as long as the process has a number from 1. Any other has 0.
    uint32_t slot;
    uint32_t segments_at;
    uint32_t is_symmetric; // Each row above the median is the negation of its twin below.
    int64_t least;
} rg_table;

// These kinds of transform stand in place of a distribution's constant. RG_TABLE_KIND reads a table
// of polynomials, and the others are in search.h.
enum { RG_TABLE_KIND = 255, RG_THRESHOLD_KIND = 254, RG_SEGMENT_KIND = 253, RG_INTEGER_KIND = 252 };
#define RG_IS_SEARCHED(kind) ((kind) >= RG_INTEGER_KIND && (kind) <= RG_THRESHOLD_KIND)

// All that turns draws into values.
typedef struct {
    rg_transform transform;
    rg_table table;
} rg_mapping;

enum { RG_CELL_BYTES = 16, RG_C5_BITS = 24, RG_C4_BITS = 28 };
#define RG_TABLE_PLANES(precision) (1U << ((precision)-RG_FLOAT32))
#define RG_TABLE_SCALE_32 0x1p-93f
#define RG_TABLE_SCALE_64 0x1p-989
// At resolution 53 the scaling is by 2^-957, and is done by subtracting from the row's number.
enum { RG_TABLE_SCALE_53_OCTAVES = 957 };

// A spot is a row of the table and the argument t of its polynomial. Row 2 r is below the median,
// and row 2 r + 1 is its twin above.
typedef struct {
    rg_u32 row;
    rg_f32 t;
} rg_spotf;

typedef struct {
    rg_u64 row;
    rg_f64 t;
} rg_spot;

// Returns the bits of the scaled v.
RG_INLINE rg_u32 rg_table_vf(const rg_draw_range *range, rg_u32 draw) {
    rg_u32 nearer = rg_min_word(draw, range->mirror - draw);
    if (range->stretch_shift < 31) // as in rg_nearerf
        nearer += nearer >> rg_u32_of(range->stretch_shift);
    return rg_bitsf(rg_fmaf(rg_from_signedf(nearer), rg_f32_of(0x1p-32f * RG_TABLE_SCALE_32),
                            rg_f32_of(range->biasf * RG_TABLE_SCALE_32)));
}

// Returns a word whose top bit is set if the draw is above the median.
RG_INLINE rg_u32 rg_table_sidef(const rg_draw_range *range, rg_u32 draw) {
    return draw + (0x80000000U - range->middle);
}

RG_INLINE rg_spotf rg_table_spotf(const rg_table *table, const rg_draw_range *range, rg_u32 draw) {
    const rg_u32 v = rg_table_vf(range, draw);
    const uint32_t rest = 23 - table->row_bits;
    const uint32_t one = 0x3f800000;
    const rg_spotf spot = {(v >> rg_u32_of(rest)) << 1 | rg_table_sidef(range, draw) >> 31,
                           rg_subf(rg_from_bitsf((v & ((1U << rest) - 1)) | one),
                                   rg_from_bitsf(rg_u32_of(one | 1U << (rest - 1))))};
    return spot;
}

// Returns the argument t in double precision. It depends on neither the sign nor the exponent of v.
RG_INLINE rg_f64 rg_table_t(const rg_table *table, rg_f64 v) {
    const uint64_t rest = 52 - table->row_bits;
    const uint64_t one = 0x3ff0000000000000;
    return rg_sub(rg_from_bits((rg_bits(v) & ((UINT64_C(1) << rest) - 1)) | one),
                  rg_from_bits(rg_bits(rg_f64_of(1)) | UINT64_C(1) << (rest - 1)));
}

// The draw is passed as a double.
RG_INLINE rg_spot rg_table_spot(const rg_table *table, const rg_draw_range *range, rg_f64 draw) {
    const rg_f64 centre = rg_f64_of(0.5 * range->mirror);
    const rg_f64 side = rg_sub(centre, draw);
    const rg_f64 nearer = rg_sub(centre, rg_from_bits(rg_bits(side) & INT64_MAX));
    const rg_f64 v = rg_fma(nearer, rg_f64_of(range->unit * RG_TABLE_SCALE_64),
                            rg_f64_of(range->bias * RG_TABLE_SCALE_64));
    const rg_spot spot = {(rg_bits(v) >> (uint64_t)(52 - table->row_bits)) << 1 |
                              rg_bits(side) >> 63,
                          rg_table_t(table, v)};
    return spot;
}

// Returns u - round(u), which is v below the median and -v above it. Adding and subtracting
// 1.5 * 2^52 does the rounding, and takes u = 1/2 down to 0.
RG_INLINE rg_f64 rg_table_signed_v(rg_f64 u) {
    const rg_f64 rounder = rg_f64_of(0x1.8p52);
    return rg_sub(u, rg_sub(rg_add(u, rounder), rounder));
}

// Returns the number of a row at resolution 53, from the high word of the signed v.
RG_INLINE rg_u32 rg_table_pair_row_number(const rg_table *table, rg_u32 high) {
    const rg_u32 unscaled = ((high << 1) >> rg_u32_of(21 - table->row_bits)) * 2 + (high >> 31);
    return unscaled - ((uint32_t)RG_TABLE_SCALE_53_OCTAVES << (table->row_bits + 1));
}

RG_INLINE rg_f32 rg_cubicf(const rg_f32 c[4], rg_f32 t) {
    return rg_fmaf(rg_fmaf(rg_fmaf(c[3], t, c[2]), t, c[1]), t, c[0]);
}

// Each of these three evaluates a row, which it takes in its stored form, and scales the result.
RG_INLINE rg_f32 rg_table_rowf(const rg_scaling *scaling, const rg_f32 c[4], rg_f32 t) {
    return rg_fmaf(rg_f32_of(scaling->scalef), rg_cubicf(c, t), rg_f32_of(scaling->shiftf));
}

RG_INLINE rg_f64 rg_table_row(const rg_scaling *scaling, const rg_f64 c[4], rg_f64 t) {
    const rg_u64 c2_c5 = rg_bits(c[2]);
    const rg_u64 c3_c4 = rg_bits(c[3]);
    rg_f64 x = rg_fma(rg_from_bits(c2_c5 << (64 - RG_C5_BITS)), t,
                      rg_from_bits(c3_c4 << (64 - RG_C4_BITS)));
    x = rg_fma(x, t, rg_from_bits(c3_c4 & UINT64_MAX << RG_C4_BITS));
    x = rg_fma(x, t, rg_from_bits(c2_c5 & UINT64_MAX << RG_C5_BITS));
    x = rg_fma(rg_fma(x, t, c[1]), t, c[0]);
    return rg_fma(rg_f64_of(scaling->scale), x, rg_f64_of(scaling->shift));
}

RG_INLINE rg_f64 rg_table_pair_row(const rg_scaling *scaling, const rg_f64 c[8], rg_f64 t) {
    rg_f64 x = c[7];
    for (int power = 6; power >= 0; power--)
        x = rg_fma(x, t, c[power]);
    return rg_fma(rg_f64_of(scaling->scale), x, rg_f64_of(scaling->shift));
}
