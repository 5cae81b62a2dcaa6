// Draws to values through a table. Part of isa_kernels.c.
//
// A first pass finds each value's row, and a second loads whole cells and transposes them, which
// is quicker than gathering each coefficient.
#pragma once

#include "base/integers.h"
#include "cpu/kernels.h"
#include "cpu/moves.h"
#include "cpu/table_registers.h"

// Two vectors of doubles go through each pass side by side, to hide the latency of the dependent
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
        load_float_cells(mapping->table.cells, places + k, row);
        const rg_f32 x = rg_table_rowf(&mapping->transform.scaling, row, t[k / RG_WORD_LANES]);
        memcpy(values + k * sizeof(float), &x, sizeof x);
    }
}

RG_INLINE void table_chunk_float64(bool is_pair, const rg_mapping *mapping, const uint32_t *first,
                                   const uint32_t *second, size_t count, char *values) {
    const rg_table *table = &mapping->table;
    const rg_transform *transform = &mapping->transform;
    alignas(64) uint64_t places[TABLE_CHUNK];
    rg_f64 t[TABLE_CHUNK / RG_F64_LANES];
    for (size_t start = 0; start < count / RG_F64_LANES; start += SIDE_BY_SIDE) {
        rg_spot spots[SIDE_BY_SIDE];
#pragma GCC unroll 2
        for (size_t v = 0; v < SIDE_BY_SIDE; v++) {
            const size_t k = (start + v) * RG_F64_LANES;
            const rg_f64 draw = load_as_doubles(first + k);
            spots[v] =
                is_pair ? rg_table_pair_spot(table, rg_pair_fraction(&transform->range, draw,
                                                                     load_as_doubles(second + k)))
                        : rg_table_spot(table, &transform->range, draw);
        }
#pragma GCC unroll 2
        for (size_t v = 0; v < SIDE_BY_SIDE; v++) {
            const rg_u64 place = spots[v].row * RG_CELL_BYTES;
            memcpy(places + (start + v) * RG_F64_LANES, &place, sizeof place);
            t[start + v] = spots[v].t;
        }
    }
    for (size_t start = 0; start < count / RG_F64_LANES; start += SIDE_BY_SIDE) {
        rg_f64 rows[SIDE_BY_SIDE][8];
#pragma GCC unroll 4
        for (size_t plane = is_pair ? 4 : 2; plane-- > 0;)
#pragma GCC unroll 2
            for (size_t v = 0; v < SIDE_BY_SIDE; v++)
                load_double_cells((const char *)table->cells + plane * table->plane_bytes,
                                  places + (start + v) * RG_F64_LANES, rows[v] + 2 * plane);
#pragma GCC unroll 2
        for (size_t v = 0; v < SIDE_BY_SIDE; v++) {
            const rg_f64 x = is_pair ? rg_table_pair_row(&transform->scaling, rows[v], t[start + v])
                                     : rg_table_row(&transform->scaling, rows[v], t[start + v]);
            memcpy(values + (start + v) * sizeof x, &x, sizeof x);
        }
    }
}

// `count` is a multiple of RG_WORD_LANES.
static void table_vectors(const rg_mapping *given, const uint32_t *first, const uint32_t *second,
                          size_t count, char *values) {
    size_t made = 0;
#ifdef RG_LANES_AVX512
    if (suits_registers(given, count))
        made = table_from_registers(given, first, count, values);
#endif
    // Stores to the values cannot alias a copy, so it can stay in registers.
    const rg_mapping mapping = *given;
    for (size_t k = made; k < count; k += TABLE_CHUNK) {
        const size_t some = rg_min_u64(TABLE_CHUNK, count - k);
        if (mapping.transform.precision == RG_FLOAT32)
            table_chunk_float32(&mapping, first + k, some, values + k * sizeof(float));
        else if (mapping.transform.precision == RG_FLOAT64)
            table_chunk_float64(false, &mapping, first + k, NULL, some,
                                values + k * sizeof(double));
        else
            table_chunk_float64(true, &mapping, first + k, second + k, some,
                                values + k * sizeof(double));
    }
}

// The words past the last draw may hold anything, and might have no row in the table. So a last,
// partial vector is filled up with copies of a real draw.
static void transform_by_table(const rg_mapping *mapping, const uint32_t *first,
                               const uint32_t *second, size_t count, char *values) {
    const size_t bytes =
        mapping->transform.precision == RG_FLOAT32 ? sizeof(float) : sizeof(double);
    const size_t whole = count - count % RG_WORD_LANES;
    table_vectors(mapping, first, second, whole, values);
    if (whole == count)
        return;
    uint32_t draws[2][RG_WORD_LANES];
    double last[RG_WORD_LANES];
    for (size_t k = 0; k < RG_WORD_LANES; k++) {
        const size_t from = rg_min_u64(whole + k, count - 1);
        draws[0][k] = first[from];
        draws[1][k] = mapping->transform.precision == RG_FLOAT64_PAIR ? second[from] : 0;
    }
    table_vectors(mapping, draws[0], draws[1], RG_WORD_LANES, (char *)last);
    memcpy(values + whole * bytes, last, (count - whole) * bytes);
}
