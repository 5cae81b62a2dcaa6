// Sobol's points, with Vegdahl's hash as an Owen-style scramble.
//
// Point P is the XOR of the columns of direction numbers that the bits of its Gray code pick. The
// hash works on words whose bits are reversed, so the columns are kept that way.
#pragma once

#include "lanes.h"

enum { RG_SOBOL_DIMENSIONS = 21201, RG_SOBOL_COLUMNS = 32 };

// The table has a row for each column of direction numbers, and then these two rows of keys. Each
// row has one word for each point of a path.
enum { RG_SOBOL_ADDENDS = RG_SOBOL_COLUMNS, RG_SOBOL_FACTORS, RG_SOBOL_ROWS };

typedef struct {
    uint32_t first_point; // the number of the Sobol point that path 0 is
    uint32_t pitch;       // the length of the table's rows, in words
    bool is_scrambled, is_shuffled;
    uint32_t shuffle_addend, shuffle_factor; // the keys of the hash of a point's number
} rg_sobol_grid;

RG_INLINE rg_u32 rg_gray_code(rg_u32 point) { return point ^ point >> 1; }

#ifndef __CUDA_ARCH__
RG_INLINE uint32_t rg_lowest_bit(uint32_t word) { return (uint32_t)__builtin_ctz(word); }

RG_INLINE rg_u32 rg_reverse_bits(rg_u32 x) {
    x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
    x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
    x = (x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4;
    return ((x >> 8 | x << 24) & 0xff00ff00) | ((x << 8 | x >> 24) & 0x00ff00ff);
}
#endif

// Returns a coordinate from its reversed bits, scrambled if that is asked for. The hash's keys a
// and b are passed as `addend` = a (b | 1) and `factor` = b | 1.
RG_INLINE rg_u32 rg_sobol_word(bool is_scrambled, rg_u32 reversed, rg_u32 addend, rg_u32 factor) {
    rg_u32 x = reversed;
    if (is_scrambled) {
        x ^= x * 0x3d20adea;
        x = x * factor + addend;
        x ^= x * 0x05526c56;
        x ^= x * 0x53a22864;
    }
    return rg_reverse_bits(x);
}

// Returns which of Sobol's points a path is.
//
// The shuffle is Burley's: a point's number goes through the same hash that scrambles a coordinate.
// Each bit of the result depends only on that bit and the higher ones, so an aligned run of 2^m
// points maps to another aligned run. The points therefore keep their balance, while two datasets
// with different keys pair their points at random.
RG_INLINE rg_u32 rg_sobol_point(const rg_sobol_grid *grid, rg_u32 path) {
    return rg_sobol_word(grid->is_shuffled, rg_reverse_bits(grid->first_point + path),
                         rg_u32_of(grid->shuffle_addend), rg_u32_of(grid->shuffle_factor));
}

// The bits of the result pick the columns whose XOR is the path's point.
RG_INLINE rg_u32 rg_sobol_code(const rg_sobol_grid *grid, rg_u32 path) {
    return rg_gray_code(rg_sobol_point(grid, path));
}
