// Builds the tables that maths/table.h reads, from correctly rounded operations alone, so that they
// are the same bits on every processor and compiler.
#pragma once

#include "base/table_cache.h"

typedef struct {
    // The value at v, in [2^-65, 1/2], from the lower or the upper end. It may use only correctly
    // rounded operations, and needs an eighth of the error that the table may have.
    double (*quantile)(const void *context, double v, bool is_upper);
    const void *context;
    bool is_symmetric;      // about 0, so that mirrored draws give exact negatives
    double lowest, highest; // the support, which the values stay strictly inside
    double shift;           // that the values already have, and that their error is relative to
    const char *options;    // for a refusal to name
} rg_law;

// An rg_table_maker, whose context is an rg_law. It checks the table against the error limit.
rg_table_maker rg_build_table;

// For a law without parameters, whose table lasts as long as the process.
randgrid_status rg_map_by_permanent_table(const rg_law *law, rg_mapping *mapping);
