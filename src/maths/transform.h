// The constants that turn a recipe's draws into its values.
#pragma once

#include <stdint.h>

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
