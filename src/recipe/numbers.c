#include "recipe/numbers.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "maths/bridge.h"

static const char *table_fault(const double *row, const double *before) {
    if (before && row[0] < before[0])
        return "x is out of order, below that of the row before";
    return row[1] < 0 ? "the density is negative" : NULL;
}

static const char *weight_fault(const double *row, const double *before) {
    (void)before;
    return *row < 0 ? "the weight is negative" : NULL;
}

static const char *histogram_fault(const double *row, const double *before) {
    if (before && row[0] <= before[0])
        return "the edge is not above that of the row before";
    return row[1] < 0 ? "the count is negative" : NULL;
}

// Edges that were computed from centres and widths can miss each other by rounding. Two that differ
// by less than this share of the bin's width count as one.
#define EDGE_TOLERANCE 1e-6

static double edge_tolerance(const double *bin) { return EDGE_TOLERANCE * (bin[1] - bin[0]); }

static const char *bin_fault(const double *row, const double *before) {
    if (!(row[0] < row[1]))
        return "the bin's upper edge, in the second column, is not above its lower edge";
    if (before && row[0] < before[1] - edge_tolerance(before))
        return "the bin starts below the upper edge of the bin before";
    return row[2] < 0 ? "the count is negative" : NULL;
}

static const char *time_fault(const double *row, const double *before) {
    if (before)
        return *row > *before ? NULL : "the time is not after the one before";
    return *row > 0 ? NULL : "the first time must be above 0: paths start at 0, which is left out";
}

// A matrix is checked as a whole, when it is factorised.
static const char *no_fault(const double *row, const double *before) {
    (void)row, (void)before;
    return NULL;
}

const rg_numbers_form rg_table_form = {2, 1 << 20, "x and density", table_fault};
const rg_numbers_form rg_weights_form = {1, 1 << 22, "a weight", weight_fault};
const rg_numbers_form rg_matrix_form = {0, RG_MAX_FACTORS, "correlations", no_fault};
const rg_numbers_form rg_times_form = {1, RG_MAX_BRIDGED_STEPS, "a time", time_fault};
const rg_numbers_form rg_histogram_form = {2, (1 << 20) + 1, "lower edge and count",
                                           histogram_fault};
const rg_numbers_form rg_bins_form = {3, 1 << 20, "lower edge, upper edge and count", bin_fault};

randgrid_status rg_histogram_of_bins(randgrid_numbers bins, double **values, size_t *count) {
    const double *end = bins.values + bins.count;
    double *next = *values = malloc(bins.count / 3 * 4 * sizeof *next);
    if (!next)
        return RG_NO_MEMORY();
    for (const double *bin = bins.values; bin < end; bin += 3) {
        *next++ = bin[0];
        *next++ = bin[2];
        if (bin + 3 == end || bin[3] > bin[1] + edge_tolerance(bin)) {
            *next++ = bin[1];
            *next++ = 0;
        }
    }
    *count = (size_t)(next - *values);
    return RANDGRID_OK;
}

size_t rg_columns_of(const rg_numbers_form *form, randgrid_numbers numbers) {
    return form->columns ? form->columns : (size_t)sqrt((double)numbers.count);
}

randgrid_status rg_check_numbers(const rg_numbers_form *form, const char *option,
                                 randgrid_numbers numbers) {
    const size_t columns = rg_columns_of(form, numbers);
    const size_t rows = numbers.count / columns;
    if (!numbers.values)
        return RG_BAD_RECIPE("--%s has a count but no values", option);
    if (rows > form->max_rows)
        return RG_BAD_RECIPE("--%s has more than %zu rows", option, form->max_rows);
    if (numbers.count != (form->columns ? rows : columns) * columns)
        return RG_BAD_RECIPE("--%s is not whole rows of %s", option, form->row_words);
    for (size_t k = 0; k < rows; k++) {
        const double *row = numbers.values + k * columns;
        const char *fault = NULL;
        for (size_t column = 0; column < columns; column++)
            fault = isfinite(row[column]) ? fault : "a number is not finite";
        if (fault || (fault = form->fault(row, k ? row - columns : NULL)) != NULL)
            return RG_BAD_RECIPE("--%s, row %zu counting from 0: %s", option, k, fault);
    }
    return RANDGRID_OK;
}

typedef struct kept_numbers {
    struct kept_numbers *next;
    randgrid_numbers numbers;
} kept_numbers;

randgrid_status rg_keep_numbers(double *values, size_t count, randgrid_numbers *kept) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static kept_numbers *all;
    pthread_mutex_lock(&mutex);
    kept_numbers *found = all;
    while (found && (found->numbers.count != count ||
                     memcmp(found->numbers.values, values, count * sizeof *values) != 0))
        found = found->next;
    if (!found && (found = malloc(sizeof *found)) != NULL) {
        *found = (kept_numbers){all, {values, count}};
        all = found;
        values = NULL;
    }
    pthread_mutex_unlock(&mutex);
    free(values);
    if (!found)
        return RG_NO_MEMORY();
    *kept = found->numbers;
    return RANDGRID_OK;
}
