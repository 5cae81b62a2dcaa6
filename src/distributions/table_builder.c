// Each row's polynomial interpolates the quantile function at Chebyshev's nodes. Its error is
// within a factor of about two of the best polynomial's, and it needs no iteration, whose end could
// differ between machines.
//
// The kernels do not clamp their results. So a row whose polynomial could reach the end of the
// support holds a constant instead. That is within the error limit, since the whole row is then
// within rounding of that end. Each row is checked where its error is greatest. If any fails, the
// table is built again with rows of half the width.
#include "distributions/table_builder.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "distributions/elementary.h"
#include "distributions/scaling.h"

enum { MAX_TERMS = 8, MAX_ROW_BITS = 9 };

// A row must stay within this fraction of the error limit where it is checked. The rest allows for
// the rounding of v, and for the points in between.
#define CHECKED_PART 0.55

typedef struct {
    uint32_t row_bits;
    int octaves; // of v, down from 1/2
    int terms;
    double limit;
    double nodes[MAX_TERMS / 2]; // cos((2 j + 1) pi / 2 terms) in 1024ths, so that each v is exact
} design;

// The design of the table for each precision. It has so few rows that a GPU's threads often read
// the same one, and the lowest degree that keeps most distributions within the limit.
static const design designs[] = {
    [RG_FLOAT32] = {3, 32, 4, 0x1p-21, {946, 392}},
    [RG_FLOAT64] = {4, 32, 6, 0x1p-34, {989, 724, 265}},
    [RG_FLOAT64_PAIR] = {4, 64, 8, 0x1p-44, {1004, 851, 569, 200}},
};

typedef struct {
    const rg_law *law;
    rg_precision precision;
    const design *form;
    double lowest, highest; // the extreme values of the type that lie inside the support
    rg_table *table;
} builder;

// Where a row lies. It covers v = octave * (middle + t), for t within `reach` of 0.
typedef struct {
    double octave, middle, reach;
    bool is_upper;
} row_place;

static double quantile_at(const builder *self, const row_place *row, double t) {
    return self->law->quantile(self->law->context, row->octave * (row->middle + t), row->is_upper);
}

static void make_constant(const builder *self, double value, double coefficients[MAX_TERMS]) {
    memset(coefficients, 0, MAX_TERMS * sizeof *coefficients);
    coefficients[0] = rg_min(rg_max(value, self->lowest), self->highest);
}

static void fit_row(const builder *self, const row_place *row, double coefficients[MAX_TERMS]) {
    const design *form = self->form;
    double t[MAX_TERMS];
    double x[MAX_TERMS];
    for (int j = 0; j < form->terms; j++) {
        t[j] = (j % 2 ? -1 : 1) * form->nodes[j / 2] / 1024 * row->reach;
        x[j] = quantile_at(self, row, t[j]);
    }
    memset(coefficients, 0, MAX_TERMS * sizeof *coefficients);
    rg_interpolate(form->terms, t, x, coefficients);
    double swing = 0;
    for (int power = form->terms - 1; power > 0; power--)
        swing = (swing + fabs(coefficients[power])) * row->reach;
    const double centre = self->precision == RG_FLOAT32 ? (float)coefficients[0] : coefficients[0];
    if (1.001 * swing > rg_min(centre - self->lowest, self->highest - centre))
        make_constant(self, coefficients[0], coefficients);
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
                      const double c[MAX_TERMS]) {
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

// Evaluates a stored row exactly as the kernels do.
static double stored_value(const builder *self, uint32_t row, double t) {
    const rg_scaling standard = rg_affine(1, 0);
    union {
        float singles[4];
        double doubles[MAX_TERMS];
    } c = {0};
    for (size_t plane = 0; plane < RG_TABLE_PLANES(self->precision); plane++)
        memcpy((char *)&c + plane * RG_CELL_BYTES,
               (const char *)self->table->cells + plane * self->table->plane_bytes +
                   (size_t)row * RG_CELL_BYTES,
               RG_CELL_BYTES);
    if (self->precision == RG_FLOAT32)
        return rg_table_rowf(&standard, c.singles, (float)t);
    return self->precision == RG_FLOAT64 ? rg_table_row(&standard, c.doubles, t)
                                         : rg_table_pair_row(&standard, c.doubles, t);
}

// Checks a row against `truth`, which is the quantile at the row's start, middle and end. The error
// may be counted either in the value or in v.
static bool is_within_limit(const builder *self, uint32_t number, const row_place *row,
                            const double truth[3]) {
    const bool single = self->precision == RG_FLOAT32;
    const double shift = self->law->shift;
    const double min_rise = rg_min(fabs(truth[1] - truth[0]), fabs(truth[2] - truth[1]));
    const double from_v = min_rise / row->reach * (row->middle - row->reach);
    const double from_rounding =
        single ? FLT_MIN + 2 * FLT_EPSILON * fabs(shift) : DBL_MIN + 8 * DBL_EPSILON * fabs(shift);
    bool is_within = true;
    for (int k = 0; k < 3; k++)
        is_within &=
            fabs(stored_value(self, number, (k - 1) * row->reach) - truth[k]) <=
            CHECKED_PART * self->form->limit * (fabs(truth[k] - shift) + from_v) + from_rounding;
    return is_within;
}

// Stores row number `number`. For a symmetric distribution it also stores the negated row on the
// other side of the median.
static void store_rows(const builder *self, uint32_t number, double coefficients[MAX_TERMS]) {
    store_row(self->table, self->precision, number, coefficients);
    for (int power = 0; self->law->is_symmetric && power < MAX_TERMS; power++)
        coefficients[power] = -coefficients[power];
    if (self->law->is_symmetric)
        store_row(self->table, self->precision, number + 1, coefficients);
}

// Builds the rows on one side of the median, from the smallest v upwards. That v has an exponent
// field of 1, so the rows for a field of 0 are never read.
static bool fill_side(const builder *self, bool is_upper) {
    const uint32_t per_octave = 1U << self->table->row_bits;
    const uint32_t rows = ((uint32_t)self->form->octaves + 1) * per_octave;
    double coefficients[MAX_TERMS];
    double truth[3] = {0};
    for (uint32_t k = per_octave; k < rows; k++) {
        const row_place row = {
            rg_from_bits((uint64_t)(1021 - self->form->octaves + (int)(k / per_octave)) << 52),
            1 + (k % per_octave + 0.5) / per_octave, 0.5 / per_octave, is_upper};
        fit_row(self, &row, coefficients);
        store_rows(self, 2 * k + is_upper, coefficients);
        truth[0] = k == per_octave ? quantile_at(self, &row, -row.reach) : truth[2];
        truth[1] = quantile_at(self, &row, 0);
        truth[2] = quantile_at(self, &row, row.reach);
        if (!is_within_limit(self, 2 * k + is_upper, &row, truth))
            return false;
    }
    make_constant(self,
                  self->law->is_symmetric ? 0 : self->law->quantile(self->law->context, 0.5, false),
                  coefficients);
    store_rows(self, 2 * rows + is_upper, coefficients);
    return true;
}

static randgrid_status check_ends(const builder *self) {
    const bool single = self->precision == RG_FLOAT32;
    const rg_law *law = self->law;
    const double min_v = self->precision == RG_FLOAT64_PAIR ? 0x1p-65 : 0x1p-33;
    if (self->lowest > self->highest)
        return RG_BAD_RECIPE("%s leave no value of the type between the ends", law->options);
    for (int end = 0; end < 2; end++)
        if (!(fabs(law->quantile(law->context, min_v, end)) < (single ? FLT_MAX : DBL_MAX)))
            return rg_refuse_overflow(single, law->options);
    return RANDGRID_OK;
}

randgrid_status rg_build_table(const void *context, const rg_transform *transform,
                               rg_table *table) {
    const rg_law *law = context;
    const rg_precision precision = transform->precision;
    const builder self = {law,
                          precision,
                          &designs[precision],
                          rg_value_above(transform, law->lowest),
                          -rg_value_above(transform, -law->highest),
                          table};
    RG_TRY(check_ends(&self));
    table->is_symmetric = law->is_symmetric;
    for (table->row_bits = self.form->row_bits; table->row_bits <= MAX_ROW_BITS;
         table->row_bits++) {
        const uint32_t rows = (((uint32_t)self.form->octaves + 1) << table->row_bits) + 1;
        table->plane_bytes = (2 * rows * RG_CELL_BYTES + 127) / 128 * 128;
        free((void *)table->cells);
        if (!rg_table_allocate(table, (size_t)table->plane_bytes * RG_TABLE_PLANES(precision)))
            return RG_NO_MEMORY();
        if (fill_side(&self, false) && (law->is_symmetric || fill_side(&self, true)))
            return RANDGRID_OK;
    }
    return rg_refuse_extreme(law->options);
}

randgrid_status rg_map_by_permanent_table(const rg_law *law, rg_mapping *mapping) {
    const rg_table_key key = {.law = (void (*)(void))law->quantile, .is_permanent = true};
    mapping->transform.kind = RG_TABLE_KIND;
    return rg_table_hold(&key, rg_build_table, law, &mapping->transform, &mapping->table);
}

static double fraction(const void *unused, double v, bool is_upper) {
    (void)unused;
    return 1 + (is_upper ? 1 - v : v);
}

// Any table of positive values will do, since it is scaled by 0. The mapping is then of the same
// kind as for any other spread, which a user's kernel may have been compiled for.
randgrid_status rg_map_to_constant(double value, const char *options, rg_mapping *mapping) {
    const rg_law law = {fraction, .lowest = 0, .highest = INFINITY, .options = options};
    const rg_table_key key = {.law = (void (*)(void))fraction};
    mapping->transform.kind = RG_TABLE_KIND;
    mapping->transform.scaling = rg_affine(0, value);
    RG_TRY(rg_table_hold(&key, rg_build_table, &law, &mapping->transform, &mapping->table));
    return rg_check_finite(mapping, options);
}
