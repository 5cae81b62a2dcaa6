// Which of Sobol's points a path is, for one-lane targets.
//
// The shuffle is Burley's: a point's number goes through the same hash that scrambles a coordinate.
// Each bit of the result depends only on that bit and the higher ones, so an aligned run of 2^m
// points maps to another aligned run. The points therefore keep their balance, while two datasets
// with different keys pair their points at random.
#pragma once

#include "sobol.h"

RG_INLINE uint32_t rg_sobol_point(const rg_sobol_grid *grid, uint32_t path) {
    return rg_sobol_word(grid->is_shuffled, rg_reverse_bits(grid->first_point + path),
                         grid->shuffle_addend, grid->shuffle_factor);
}

// The bits of the result pick the columns whose XOR is the path's point.
RG_INLINE uint32_t rg_sobol_code(const rg_sobol_grid *grid, uint32_t path) {
    return rg_gray_code(rg_sobol_point(grid, path));
}
