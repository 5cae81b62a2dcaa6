// Uniforms to values through a table. Part of isa_kernels.c.
//
// A first pass finds each value's row, and a second loads whole cells and transposes them, which
// is quicker than gathering each coefficient.
#pragma once

#include "base/integers.h"
#include "cpu/kernels.h"
#include "cpu/moves.h"
#include "cpu/table_registers.h"

// Two vectors of doubles go through a pass side by side where that hides the latency of dependent
// operations.
enum { TABLE_CHUNK = 256, SIDE_BY_SIDE = RG_WORD_LANES / RG_F64_LANES };

RG_INLINE void table_chunk_float32(const rg_mapping *mapping, const uint32_t *draws, size_t count,
                                   char *values) {
    alignas(64) uint32_t places[TABLE_CHUNK];
    rg_f32 t[TABLE_CHUNK / RG_WORD_LANES];
    for (size_t k = 0; k < count; k += RG_WORD_LANES) {
        const rg_spotf spot =
            rg_table_spotf(&mapping->table, &mapping->transform.range, load_words(draws + k));
        store_words(places + k, spot.row * RG_CELL_BYTES);
        t[k / RG_WORD_LANES] = spot.t;
    }
    for (size_t k = 0; k < count; k += RG_WORD_LANES) {
        rg_f32 row[4];
        LOAD_FLOAT_CELLS((const char *)mapping->table.cells, places + k, row);
        const rg_f32 x = rg_table_rowf(&mapping->transform.scaling, row, t[k / RG_WORD_LANES]);
        memcpy(values + k * sizeof(float), &x, sizeof x);
    }
}

RG_INLINE const char *plane_of(const rg_table *table, size_t plane) {
    const char *cells = (const char *)table->cells + plane * table->plane_bytes;
    // Without this, gcc adds the plane's offset to every row's place, and not once to `cells`.
    __asm__("" : "+r"(cells));
    return cells;
}

RG_INLINE void table_chunk_float64(const rg_mapping *mapping, const uint32_t *draws, size_t count,
                                   char *values) {
    alignas(64) uint64_t places[TABLE_CHUNK];
    alignas(64) double t[TABLE_CHUNK];
    for (size_t k = 0; k < count; k += RG_WORD_LANES) {
        rg_spot spots[SIDE_BY_SIDE];
#pragma GCC unroll 2
        for (size_t v = 0; v < SIDE_BY_SIDE; v++)
            spots[v] = rg_table_spot(&mapping->table, &mapping->transform.range,
                                     load_as_doubles(draws + k + v * RG_F64_LANES));
#pragma GCC unroll 2
        for (size_t v = 0, at = k; v < SIDE_BY_SIDE; v++, at += RG_F64_LANES) {
            store_doubles(places + at, rg_from_bits(spots[v].row * RG_CELL_BYTES));
            store_doubles(t + at, spots[v].t);
        }
    }
    const char *planes[2] = {plane_of(&mapping->table, 0), plane_of(&mapping->table, 1)};
    for (size_t k = 0; k < count; k += RG_WORD_LANES) {
        rg_f64 x[SIDE_BY_SIDE];
#pragma GCC unroll 2
        for (size_t v = 0, at = k; v < SIDE_BY_SIDE; v++, at += RG_F64_LANES) {
            rg_f64 row[4];
            LOAD_DOUBLE_CELLS(planes[0], places + at, row);
            LOAD_DOUBLE_CELLS(planes[1], places + at, row + 2);
            x[v] = rg_table_row(&mapping->transform.scaling, row, load_doubles(t + at));
        }
#pragma GCC unroll 2
        for (size_t v = 0; v < SIDE_BY_SIDE; v++)
            store_doubles(values + (k + v * RG_F64_LANES) * sizeof(double), x[v]);
    }
}

// A row's number depends only on the high word of the signed v, so the rows of two vectors of
// doubles are found in one vector of words.
RG_INLINE void table_chunk_pairs(const rg_mapping *mapping, const uint32_t *uniforms, size_t count,
                                 char *values) {
    const rg_table *table = &mapping->table;
    alignas(64) uint32_t places[TABLE_CHUNK];
    alignas(64) double t[TABLE_CHUNK];
    for (size_t k = 0; k < count; k += RG_WORD_LANES) {
        rg_f64 signed_v[SIDE_BY_SIDE];
#pragma GCC unroll 2
        for (size_t v = 0, at = k; v < SIDE_BY_SIDE; v++, at += RG_F64_LANES) {
            signed_v[v] = rg_table_signed_v(load_doubles(uniforms + 2 * at));
            store_doubles(t + at, rg_table_t(table, signed_v[v]));
        }
        const rg_u32 rows = rg_table_pair_row_number(table, in_lane_order(high_words(signed_v)));
        store_words(places + k, rows * RG_CELL_BYTES);
    }
    const char *planes[4] = {plane_of(table, 0), plane_of(table, 1), plane_of(table, 2),
                             plane_of(table, 3)};
    for (size_t k = 0; k < count; k += RG_F64_LANES) {
        rg_f64 row[8];
#pragma GCC unroll 4
        for (size_t plane = 0; plane < 4; plane++)
            LOAD_DOUBLE_CELLS(planes[plane], places + k, row + 2 * plane);
        store_doubles(values + k * sizeof(double),
                      rg_table_pair_row(&mapping->transform.scaling, row, load_doubles(t + k)));
    }
}

// `count` is a multiple of RG_WORD_LANES.
static void table_vectors(const rg_mapping *given, const uint32_t *uniforms, size_t count,
                          char *values) {
    size_t made = 0;
#ifdef RG_LANES_AVX512
    if (suits_registers(given, count))
        made = table_from_registers(given, uniforms, count, values);
#endif
    // Stores to the values cannot alias a copy, so it can stay in registers.
    const rg_mapping mapping = *given;
    for (size_t k = made; k < count; k += TABLE_CHUNK) {
        const size_t some = rg_min_u64(TABLE_CHUNK, count - k);
        if (mapping.transform.precision == RG_FLOAT32)
            table_chunk_float32(&mapping, uniforms + k, some, values + k * sizeof(float));
        else if (mapping.transform.precision == RG_FLOAT64)
            table_chunk_float64(&mapping, uniforms + k, some, values + k * sizeof(double));
        else
            table_chunk_pairs(&mapping, uniforms + 2 * k, some, values + k * sizeof(double));
    }
}

// The words past the last uniform may hold anything, and might have no row in the table. So a last,
// partial vector is filled up with copies of a real uniform.
static void transform_by_table(const rg_mapping *mapping, const uint32_t *uniforms, size_t count,
                               char *values) {
    const size_t words = RG_DRAWS_PER_VALUE(mapping->transform.precision);
    const size_t bytes = RG_IS_WIDE(mapping->transform.precision) ? sizeof(double) : sizeof(float);
    const size_t whole = count - count % RG_WORD_LANES;
    table_vectors(mapping, uniforms, whole, values);
    if (whole == count)
        return;
    uint32_t filled_up[2 * RG_WORD_LANES];
    double last[RG_WORD_LANES];
    for (size_t k = 0; k < RG_WORD_LANES; k++)
        for (size_t w = 0; w < words; w++)
            filled_up[k * words + w] = uniforms[rg_min_u64(whole + k, count - 1) * words + w];
    table_vectors(mapping, filled_up, RG_WORD_LANES, (char *)last);
    memcpy(values + whole * bytes, last, (count - whole) * bytes);
}
