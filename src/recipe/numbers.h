// The arrays in a recipe: what each must look like, and a home for those that are read from a file.
#pragma once

#include "base/status.h"

typedef struct {
    size_t columns; // 0 for as many as there are rows
    size_t max_rows;
    const char *row_words; // "x and density"
    // What is wrong with a row of finite numbers, or NULL. `before` is NULL for the first.
    const char *(*fault)(const double *row, const double *before);
} rg_numbers_form;

extern const rg_numbers_form rg_table_form, rg_weights_form, rg_matrix_form;

static inline size_t rg_max_numbers(const rg_numbers_form *form) {
    return form->max_rows * (form->columns ? form->columns : form->max_rows);
}

size_t rg_columns_of(const rg_numbers_form *form, randgrid_numbers numbers);

// A refusal names the option, which is given without its dashes.
randgrid_status rg_check_numbers(const rg_numbers_form *form, const char *option,
                                 randgrid_numbers numbers);

// Takes over memory from malloc(), even if it fails, and gives numbers that last as long as the
// process. Equal arrays are kept once.
randgrid_status rg_keep_numbers(double *values, size_t count, randgrid_numbers *kept);
