// The job behind `stats`. It compares a sample's statistics with the expected ones, and gives
// estimates, p-values and a list of what looks wrong.
#pragma once

#include "stats/sample.h"

// An estimate beside its expected value. `p` is NAN where no test applies.
typedef struct {
    double value, expected, p;
} rg_estimate;

enum { RG_MAX_FLAGS = 8 + RG_DIRECTIONS };

typedef struct {
    rg_estimate mean, stddev, skewness, kurtosis;
    rg_estimate fit; // the chi-square statistic, and its degrees of freedom
    rg_estimate correlations[RG_DIRECTIONS];
    int direction_count;
    double expected_bins[RG_BINS];
    char flags[RG_MAX_FLAGS][320];
    size_t flag_count;
} rg_stats_tests;

void rg_stats_tests_run(const randgrid_recipe *recipe, const rg_expected_stats *expected_stats,
                        const rg_sample_stats *sample, rg_stats_tests *tests);

typedef struct {
    // If this is true, which it can be only on the leader, the other members are set even if the
    // job fails.
    bool examined;
    randgrid_recipe recipe;
    rg_expected_stats expected_stats;
    rg_sample_stats sample;
    rg_stats_tests tests;
} rg_stats_result;

// Fails if any test flags the dataset.
randgrid_status rg_job_stats(const rg_job *job, rg_dataset_ref ref, rg_stats_result *result);
