// The lower Cholesky factor of a correlation matrix. It is computed with correctly rounded
// operations alone, so it has the same bits on every machine.
#pragma once

#include "base/status.h"

// Returns one entry of the matrix. `given` is either a matrix of `size` rows, or one number for
// every pair.
static inline double rg_correlation_at(randgrid_numbers given, size_t size, size_t row,
                                       size_t column) {
    return given.count > 1 ? given.values[row * size + column]
           : row == column ? 1
                           : given.values[0];
}

// Checks the matrix, which may be singular. `lower` gets its factor, row after row.
randgrid_status rg_cholesky(randgrid_numbers given, size_t size, double *lower);
