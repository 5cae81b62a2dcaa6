// A correlation matrix's lower Cholesky factor, from correctly rounded operations alone.
#pragma once

#include "base/status.h"

// `given` is a matrix of `size` rows, or one number for every pair.
static inline double rg_correlation_at(randgrid_numbers given, size_t size, size_t row,
                                       size_t column) {
    return given.count > 1 ? given.values[row * size + column]
           : row == column ? 1
                           : given.values[0];
}

// Checks the matrix, which may be singular. `lower` gets its factor, row after row.
randgrid_status rg_cholesky(randgrid_numbers given, size_t size, double *lower);
