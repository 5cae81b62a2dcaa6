// Builds the tables that maths/search.h reads, from correctly rounded operations alone.
#pragma once

#include "base/table_cache.h"

// Builds the thresholds and the guide for some weights. The weights need not add up to 1. Some may
// be 0, but not all. `more_bytes` are left free at the end, for a table's segments.
randgrid_status rg_build_thresholds(const double *weights, size_t count, size_t more_bytes,
                                    const rg_transform *transform, rg_table *table);

// A distribution on the integers from 0 to `last`, which is given by the ratios of neighbouring
// weights.
typedef struct {
    // Given the weight of k, returns that of k + 1 if `upwards` is true, and otherwise that of k -
    // 1.
    double (*next)(const double *parameters, double k, double weight, bool upwards);
    double parameters[3];
    double mode, last, variance;
} rg_ratio_law;

randgrid_status rg_map_by_ratios(const rg_ratio_law *law, rg_mapping *mapping);

// The limit on a mean or a number of trials. A table's size grows as the square root of those, and
// the values must fit in int32.
#define RG_LARGEST_COUNT 2e9
