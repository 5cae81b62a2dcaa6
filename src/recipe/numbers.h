// The arrays in a recipe: the form that each must have, and the memory that holds those read from a
// file.
#pragma once

#include "base/status.h"

typedef struct {
    size_t columns; // 0 for a square matrix
    size_t max_rows;
    const char *row_words; // what a row holds, for messages: "x and density"
    // Returns what is wrong with a row of finite numbers, or NULL if nothing is. `before` is the
    // previous row, or NULL for the first row.
    const char *(*fault)(const double *row, const double *before);
} rg_numbers_form;

extern const rg_numbers_form rg_table_form, rg_weights_form, rg_matrix_form, rg_times_form;

// A recipe holds a histogram in the first of these forms: each bin's lower edge and its count, and
// then the last edge and 0. A user may also give the second: each bin's two edges and its count.
extern const rg_numbers_form rg_histogram_form, rg_bins_form;

// Converts checked numbers from rg_bins_form to rg_histogram_form. A gap between two bins becomes a
// bin with the count 0. The caller frees `*values`.
randgrid_status rg_histogram_of_bins(randgrid_numbers bins, double **values, size_t *count);

// What a message adds when a table for `tabulated` looks like a histogram.
#define RG_HISTOGRAM_ADVICE "For the edges and counts of bins, use --distribution histogram"

static inline size_t rg_max_numbers(const rg_numbers_form *form) {
    return form->max_rows * (form->columns ? form->columns : form->max_rows);
}

size_t rg_columns_of(const rg_numbers_form *form, randgrid_numbers numbers);

// Checks an array against its form. A refusal names `option`, which is given without its dashes.
randgrid_status rg_check_numbers(const rg_numbers_form *form, const char *option,
                                 randgrid_numbers numbers);

// Takes ownership of memory from malloc(), even if it fails. The numbers then stay in memory until
// the process ends, so a recipe can point at them without owning them. Equal arrays are kept only
// once.
randgrid_status rg_keep_numbers(double *values, size_t count, randgrid_numbers *kept);
