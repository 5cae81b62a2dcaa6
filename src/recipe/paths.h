// The options --bridge, --times, --correlation and --factors. Together they are called the stage: a
// second step, which turns the standard normals of a path into its values.
#pragma once

#include "base/status.h"
#include "maths/bridge.h"
#include "recipe/recipe.h"

enum { RG_STAGE_VERSION = 2 };

static inline bool rg_has_stage(const randgrid_recipe *recipe) {
    return recipe->bridge || recipe->correlation.count > 0;
}

// The number of factors in a recipe that does not give it. This fails if the shape leaves it in
// doubt.
randgrid_status rg_default_factors(const randgrid_recipe *recipe, uint64_t *factors);

// Checks those options, apart from the matrix's entries, and fills in the number of factors.
randgrid_status rg_resolve_paths(randgrid_recipe *recipe);

// Builds the stage of a recipe that has a bridge or a correlation, and otherwise does nothing. The
// stage takes the mean and the standard deviation over from `transform`, since it must be given
// standard normals. It holds its table until rg_table_release().
randgrid_status rg_stage_make(const randgrid_recipe *recipe, rg_transform *transform,
                              rg_stage *stage);

// The lower Cholesky factor of a correlation matrix. It is computed with correctly rounded
// operations alone, so it has the same bits on every machine.

// Returns one entry of the matrix. `given` is either a matrix of `size` rows, or one number for
// every pair.
static inline double rg_correlation_at(randgrid_numbers given, size_t size, size_t row,
                                       size_t column) {
    return given.count > 1 ? given.values[row * size + column]
           : row == column ? 1
                           : given.values[0];
}

// Checks the matrix, which may be singular. `columns` gets its factor, column after column.
randgrid_status rg_cholesky(randgrid_numbers given, size_t size, double *columns);
