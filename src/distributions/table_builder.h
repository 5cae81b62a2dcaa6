// Builds the tables that maths/table.h reads, from correctly rounded operations alone, so that they
// are the same bits on every processor and compiler.
#pragma once

#include "base/status.h"
#include "maths/table.h"

typedef struct {
    // The standard value at v, in [2^-65, 1/2], from the lower or the upper end. It may use only
    // correctly rounded operations, and needs a relative error below 2^-48.
    double (*quantile)(double v, bool is_upper);
    bool is_symmetric; // about 0, so that mirrored draws give exact negatives
} rg_law;

// Where a law without parameters keeps its tables, one for each precision, for the life of the
// process.
typedef struct {
    _Atomic(const rg_table *) of[RG_FLOAT64_PAIR + 1];
} rg_table_cache;

// Makes the mapping read the law's table for its precision, building that on first use.
randgrid_status rg_map_by_table(const rg_law *law, rg_table_cache *cache, rg_mapping *mapping);
