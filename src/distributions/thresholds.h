// Builds the tables that maths/search.h reads, from correctly rounded operations alone.
#pragma once

#include "base/table_cache.h"

// The weights need not add up to 1, and may be 0, but not all. `more_bytes` are left for segments.
randgrid_status rg_build_thresholds(const double *weights, size_t count, size_t more_bytes,
                                    const rg_transform *transform, rg_table *table);

// A law on the integers from 0 to `last`, by the ratios of neighbouring weights.
typedef struct {
    // Given the weight of k, that of k + 1 or of k - 1.
    double (*next)(const double *parameters, double k, double weight, bool upwards);
    double parameters[3];
    double mode, last, variance;
} rg_ratio_law;

randgrid_status rg_map_by_ratios(const rg_ratio_law *law, rg_mapping *mapping);

// The table's size grows as the root of a mean or a number of trials, and int32 must hold the
// values.
#define RG_LARGEST_COUNT 2e9
