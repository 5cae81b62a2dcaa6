// Builds the tables that maths/table.h reads, from correctly rounded operations alone, so that they
// are the same bits on every processor and compiler.
#pragma once

#include "base/table_cache.h"

typedef struct {
    // Returns the quantile that has the probability v below it or, with `is_upper`, above it. v is
    // in [2^-65, 1/2]. The function may use only correctly rounded operations, and its error must
    // be under an eighth of what the table is allowed.
    double (*quantile)(const void *context, double v, bool is_upper);
    const void *context;
    // The distribution is symmetric about 0, so mirrored draws give exact negatives.
    bool is_symmetric;
    double lowest, highest; // the support, which the values stay strictly inside
    // A shift that the quantiles already include. Their error is measured relative to it.
    double shift;
    const char *options; // the options that a refusal names
} rg_law;

// An rg_table_maker, whose context is an rg_law. It checks the table against the error limit.
rg_table_maker rg_build_table;

// Maps every draw to `value`, for a spread of 0. `options` are those that a refusal names.
randgrid_status rg_map_to_constant(double value, const char *options, rg_mapping *mapping);

// Sets up the table of a distribution that has no parameters. The table is kept until the process
// ends.
randgrid_status rg_map_by_permanent_table(const rg_law *law, rg_mapping *mapping);
