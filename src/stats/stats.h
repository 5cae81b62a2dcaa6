// The job behind `stats`: a file's values beside theory.
#pragma once

#include "stats/tests.h"

typedef struct {
    bool examined; // on the leader: the rest is set, whatever the status
    randgrid_recipe recipe;
    rg_expected_stats expected_stats;
    rg_sample_stats sample;
    rg_stats_tests tests;
} rg_stats_result;

// Fails if any test flags the dataset.
randgrid_status rg_job_stats(const rg_job *job, rg_dataset_ref ref, rg_stats_result *result);
