// The job behind `stats`: it compares a dataset's stored values with theory.
#pragma once

#include "stats/tests.h"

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
