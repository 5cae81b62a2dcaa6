// A row's polynomial interpolates the quantile at Chebyshev's nodes, which is within a factor of
// about two of the best polynomial, and needs no iteration whose end could differ between machines.
#include "distributions/table_builder.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_TERMS = 8 };

typedef struct {
    uint32_t row_bits;
    int octaves; // of v, down from 1/2
    int terms;
    double nodes[MOST_TERMS / 2]; // cos((2 j + 1) pi / 2 terms) in 1024ths, so that each v is exact
} design;

// Few enough rows that a GPU's threads often share one, at the lowest degree that keeps the limit.
static const design designs[] = {
    [RG_FLOAT32] = {3, 32, 4, {946, 392}},
    [RG_FLOAT64] = {4, 32, 6, {989, 724, 265}},
    [RG_FLOAT64_PAIR] = {4, 64, 8, {1004, 851, 569, 200}},
};

// The coefficients of the polynomial through (t[j], x[j]), by Newton's divided differences.
static void interpolate(int terms, const double *t, double *x, double *coefficients) {
    for (int order = 1; order < terms; order++)
        for (int j = terms - 1; j >= order; j--)
            x[j] = (x[j] - x[j - 1]) / (t[j] - t[j - order]);
    for (int j = terms - 1; j >= 0; j--) {
        for (int power = terms - 1; power > 0; power--)
            coefficients[power] = coefficients[power - 1] - t[j] * coefficients[power];
        coefficients[0] = x[j] - t[j] * coefficients[0];
    }
}

// Rows count up from the least v.
static void fit_row(const rg_law *law, const design *form, uint32_t row, bool is_upper,
                    double coefficients[MOST_TERMS]) {
    const uint32_t per_octave = 1U << form->row_bits;
    const int exponent = (int)(row / per_octave) - form->octaves - 1;
    memset(coefficients, 0, MOST_TERMS * sizeof *coefficients);
    if (exponent == -1) {
        coefficients[0] = law->quantile(0.5, false);
        return;
    }
    const double octave = rg_from_bits((uint64_t)(1023 + exponent) << 52);
    const double middle = 1 + (row % per_octave + 0.5) / per_octave;
    double t[MOST_TERMS];
    double x[MOST_TERMS];
    for (int j = 0; j < form->terms; j++) {
        t[j] = (j % 2 ? -1 : 1) * form->nodes[j / 2] / (2048.0 * per_octave);
        x[j] = law->quantile(octave * (middle + t[j]), is_upper);
    }
    interpolate(form->terms, t, x, coefficients);
}

// The top `bits` bits of a double, rounded alike for either sign.
static uint64_t top_bits(double value, int bits) {
    return (rg_bits(value) + (UINT64_C(1) << (63 - bits))) >> (64 - bits);
}

static double two_in_one(double upper, double lower, int lower_bits) {
    return rg_from_bits(top_bits(upper, 64 - lower_bits) << lower_bits |
                        top_bits(lower, lower_bits));
}

static void store_row(const rg_table *table, rg_precision precision, uint32_t row,
                      const double c[MOST_TERMS]) {
    const float singles[4] = {(float)c[0], (float)c[1], (float)c[2], (float)c[3]};
    const double packed[4] = {c[0], c[1], two_in_one(c[2], c[5], RG_C5_BITS),
                              two_in_one(c[3], c[4], RG_C4_BITS)};
    const void *stored = precision == RG_FLOAT32   ? (const void *)singles
                         : precision == RG_FLOAT64 ? packed
                                                   : c;
    for (size_t plane = 0; plane < RG_TABLE_PLANES(precision); plane++)
        memcpy((char *)table->cells + plane * table->plane_bytes + (size_t)row * RG_CELL_BYTES,
               (const char *)stored + plane * RG_CELL_BYTES, RG_CELL_BYTES);
}

// NULL if out of memory.
static rg_table *build(const rg_law *law, rg_precision precision, uint32_t number) {
    enum { HEADER_BYTES = 128 };
    const design *form = &designs[precision];
    // The least v has the exponent field 1, so the first octave of rows is never read.
    const uint32_t unused = 1U << form->row_bits;
    const uint32_t rows = (uint32_t)form->octaves * unused + 1;
    const uint32_t plane_bytes = (2 * (unused + rows) * RG_CELL_BYTES + 127) / 128 * 128;
    const size_t bytes = HEADER_BYTES + (size_t)plane_bytes * RG_TABLE_PLANES(precision);
    rg_table *table = aligned_alloc(HEADER_BYTES, bytes);
    if (!table)
        return NULL;
    memset(table, 0, bytes);
    *table = (rg_table){(char *)table + HEADER_BYTES, plane_bytes, form->row_bits, number};
    for (uint32_t row = 0; row < rows; row++) {
        double coefficients[MOST_TERMS];
        fit_row(law, form, row, false, coefficients);
        store_row(table, precision, 2 * (unused + row), coefficients);
        if (law->is_symmetric)
            for (int power = 0; power < MOST_TERMS; power++)
                coefficients[power] = -coefficients[power];
        else
            fit_row(law, form, row, true, coefficients);
        store_row(table, precision, 2 * (unused + row) + 1, coefficients);
    }
    return table;
}

randgrid_status rg_map_by_table(const rg_law *law, rg_table_cache *cache, rg_mapping *mapping) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static uint32_t built;
    const rg_precision precision = mapping->transform.precision;
    if (!cache->of[precision]) {
        pthread_mutex_lock(&mutex);
        if (!cache->of[precision]) {
            cache->of[precision] = build(law, precision, built);
            built += cache->of[precision] != NULL;
        }
        pthread_mutex_unlock(&mutex);
    }
    const rg_table *table = cache->of[precision];
    if (!table)
        return RG_NO_MEMORY();
    mapping->transform.distribution = RG_TABLE_KIND;
    mapping->table = *table;
    return RANDGRID_OK;
}
