// The factor of a nearly singular matrix magnifies rounding errors, so it is worked out in pairs of
// doubles, to about 100 bits.
//
// A pivot that is 0 but for rounding leaves its column 0. What counts as rounding depends on how
// the matrix was saved, so wider thresholds are tried in turn until the factor gives the matrix
// back. Some matrices are so close to singular that their own rounding makes a pivot negative. For
// those the correlations are shrunk towards 0, by the least of a few tiny amounts that makes the
// matrix positive definite. Recorded recipes depend on these numbers and on the order of the
// trials.
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/integers.h"
#include "recipe/paths.h"

// SLACK is how far a matrix may be from symmetric, its diagonal from 1, and an entry beyond 1. It
// allows for a matrix that was computed in float32. Only the entries below the diagonal are used.
#define SLACK 2e-6
#define MAX_RESIDUAL 1e-7
enum { LARGE_MATRIX = 32 };

typedef struct {
    double high, low;
} pair;

static pair sum_of(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return (pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

static pair less_product(pair from, pair a, pair b) {
    const double product = a.high * b.high;
    const double error = fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high);
    const pair difference = sum_of(from.high, -product);
    return sum_of(difference.high, difference.low + (from.low - error));
}

static pair quotient_of(pair a, pair b) {
    const pair first = {a.high / b.high, 0};
    return sum_of(first.high, less_product(a, first, b).high / b.high);
}

static pair root_of(pair a) {
    const pair first = {sqrt(a.high), 0};
    return sum_of(first.high, less_product(a, first, first).high / (2 * first.high));
}

// Computes the factor, and stores it column after column. Returns the first row of the matrix that
// the factor fails to reproduce, or `size` if it reproduces them all.
//
// `rest` holds what is left of one row's entries. Each new entry of the factor is taken off all the
// later ones at once, since those subtractions need not wait for each other. A column of zeros
// takes nothing off, which makes a matrix of low rank quick.
static size_t factorise(randgrid_numbers given, size_t size, double min_pivot, double shrinkage,
                        pair *columns, pair *rest) {
    for (size_t row = 0; row < size; row++) {
        for (size_t column = 0; column < row; column++)
            rest[column] = (pair){rg_correlation_at(given, size, row, column) * (1 - shrinkage), 0};
        rest[row] = (pair){1, 0};
        for (size_t k = 0; k <= row; k++) {
            pair *column = columns + k * size;
            const bool is_zero = k == row ? rest[k].high <= min_pivot : column[k].high == 0;
            if (is_zero && !(fabs(rest[k].high) <= MAX_RESIDUAL))
                return row;
            const pair entry = column[row] = is_zero    ? (pair){0, 0}
                                             : k == row ? root_of(rest[k])
                                                        : quotient_of(rest[k], column[k]);
            for (size_t later = k + 1; later <= row && !is_zero; later++)
                rest[later] = less_product(rest[later], entry, column[later]);
        }
    }
    return size;
}

static randgrid_status check_entries(randgrid_numbers given, size_t size) {
    if (given.count == 1 &&
        !(given.values[0] <= 1 && given.values[0] * (double)(size - 1) >= -1 - SLACK))
        return RG_BAD_RECIPE(
            "--correlation for every pair of %zu factors must be from -1/%zu to 1, or "
            "the matrix is not positive semi-definite",
            size, size - 1);
    for (size_t k = 0; k < size; k++)
        if (fabs(rg_correlation_at(given, size, k, k) - 1) > SLACK)
            return RG_BAD_RECIPE(
                "--correlation has %.10g on its diagonal in row %zu, counting from 1, "
                "and not 1. Divide a covariance by the two standard deviations",
                rg_correlation_at(given, size, k, k), k + 1);
    for (size_t k = 0; k < size * size; k++) {
        const size_t row = k / size;
        const size_t column = k % size;
        const double entry = rg_correlation_at(given, size, row, column);
        const double mirrored = rg_correlation_at(given, size, column, row);
        if (fabs(entry - mirrored) > SLACK)
            return RG_BAD_RECIPE(
                "--correlation is not symmetric: row %zu, column %zu is %.10g, but row "
                "%zu, column %zu is %.10g, counting from 1",
                row + 1, column + 1, entry, column + 1, row + 1, mirrored);
        if (fabs(entry) > 1 + SLACK)
            return RG_BAD_RECIPE(
                "--correlation is not positive semi-definite: row %zu, column %zu, "
                "counting from 1, is %.10g, which is not from -1 to 1",
                row + 1, column + 1, entry);
    }
    return RANDGRID_OK;
}

randgrid_status rg_cholesky(randgrid_numbers given, size_t size, double *columns) {
    static const double min_pivots[] = {0x1p-90, 1e-14, 1e-11, 1e-8};
    static const double shrinkages[] = {0x1p-40, 0x1p-32, 0x1p-24, 0x1p-21, 0x1p-18, 0x1p-15};
    // Rounding moves the eigenvalues of a larger matrix further, so only that gets the last trial.
    const size_t shrinkage_count = RG_LENGTH(shrinkages) - (size < LARGE_MATRIX);
    RG_TRY(check_entries(given, size));
    pair *factor = calloc(size * (size + 1), sizeof *factor);
    if (!factor)
        return RG_NO_MEMORY();
    pair *rest = factor + size * size;
    size_t sound = 0;
    for (size_t k = 0; k < RG_LENGTH(min_pivots) && sound < size; k++)
        sound = rg_max_u64(sound, factorise(given, size, min_pivots[k], 0, factor, rest));
    for (size_t k = 0; k < shrinkage_count && sound < size; k++)
        sound =
            rg_max_u64(sound, factorise(given, size, min_pivots[0], shrinkages[k], factor, rest));
    for (size_t k = 0; k < size * size; k++)
        columns[k] = factor[k].high;
    free(factor);
    if (sound == size)
        return RANDGRID_OK;
    return RG_BAD_RECIPE("--correlation is not positive semi-definite: no factors can have the "
                         "correlations in its first %zu rows and columns. If it is singular, save "
                         "it with every digit",
                         sound + 1);
}
