// Turns draws into one value, for targets with one lane.
#pragma once

#include <randgrid/randgrid.h>

#include "formulas.h"
#include "table.h"

// The next two functions compute a value by a formula. The compiler removes the
// switches where their arguments are constant. A `distribution` that has no formula gives the plain
// fraction. `second` counts only where the value takes a pair of draws.
RG_INLINE double rg_value(uint32_t distribution, bool is_pair, const rg_transform *transform,
                          uint32_t first, uint32_t second) {
    const double u = is_pair ? rg_pair_fraction(&transform->range, first, second)
                             : rg_fraction(&transform->range, first);
    switch (distribution) {
#define RG_CASE(constant, name)                                                                    \
    case constant:                                                                                 \
        return rg_##name(&transform->scaling, u);
        RG_DISTRIBUTIONS(RG_CASE)
#undef RG_CASE
    default:
        return u;
    }
}

RG_INLINE float rg_valuef(uint32_t distribution, const rg_transform *transform, uint32_t draw) {
    switch (distribution) {
#define RG_CASE(constant, name)                                                                    \
    case constant:                                                                                 \
        return rg_##name##f(&transform->scaling, &transform->range, draw);
        RG_DISTRIBUTIONS(RG_CASE)
#undef RG_CASE
    default:
        return rg_fractionf(&transform->range, draw);
    }
}

// Aligned, so that a GPU reads a cell in one instruction.
typedef struct __attribute__((aligned(RG_CELL_BYTES))) {
    float of[4];
} rg_cellf;

typedef struct __attribute__((aligned(RG_CELL_BYTES))) {
    double of[2];
} rg_cell;

RG_INLINE const char *rg_table_cell(const rg_table *table, uint32_t row, uint32_t plane) {
    return (const char *)table->cells + (size_t)plane * table->plane_bytes +
           (size_t)row * RG_CELL_BYTES;
}

RG_INLINE rg_spot rg_table_pair_spot(const rg_table *table, double u) {
    const double v = rg_table_signed_v(u);
    const rg_spot spot = {rg_table_pair_row_number(table, (uint32_t)(rg_bits(v) >> 32)),
                          rg_table_t(table, v)};
    return spot;
}

// The next two functions compute a value by a formula or from a table of polynomials. `kind` is the
// mapping's own kind. It is a separate argument so that it can be a constant.
RG_INLINE float rg_mappedf(uint32_t kind, const rg_mapping *mapping, uint32_t draw) {
    const rg_transform *transform = &mapping->transform;
    if (kind != RG_TABLE_KIND)
        return rg_valuef(kind, transform, draw);
    const rg_spotf spot = rg_table_spotf(&mapping->table, &transform->range, draw);
    const rg_cellf cell = *(const rg_cellf *)rg_table_cell(&mapping->table, spot.row, 0);
    return rg_table_rowf(&transform->scaling, cell.of, spot.t);
}

// `second` counts only where the value takes a pair of draws.
RG_INLINE double rg_mapped(uint32_t kind, bool is_pair, const rg_mapping *mapping, uint32_t first,
                           uint32_t second) {
    const rg_transform *transform = &mapping->transform;
    const rg_table *table = &mapping->table;
    if (kind != RG_TABLE_KIND)
        return rg_value(kind, is_pair, transform, first, second);
    const rg_spot spot =
        is_pair ? rg_table_pair_spot(table, rg_pair_fraction(&transform->range, first, second))
                : rg_table_spot(table, &transform->range, first);
    double row[8] = {0};
    for (size_t plane = 0; plane < 4; plane++)
        if (is_pair || plane < 2) {
            const rg_cell cell =
                *(const rg_cell *)rg_table_cell(table, (uint32_t)spot.row, (uint32_t)plane);
            row[2 * plane] = cell.of[0];
            row[2 * plane + 1] = cell.of[1];
        }
    return is_pair ? rg_table_pair_row(&transform->scaling, row, spot.t)
                   : rg_table_row(&transform->scaling, row, spot.t);
}
