// The statistics of a dataset's stored values. The ranks gather them in one pass, in bounded
// memory.
#pragma once

#include "io/file/dataset.h"
#include "job/job.h"
#include "stats/expected.h"

// A direction says which pairs of values a correlation is computed for: those that are `lag` apart
// within the same `period` of stored values. A dataset with a shape has one direction for each
// axis. Any other has two: between neighbouring threads, and then along paths.
enum { RG_DIRECTIONS = RANDGRID_MOST_AXES };
typedef struct {
    uint64_t lag, period;
} rg_direction;

// Fills in the recipe's directions, and returns how many there are.
int rg_directions_of(const randgrid_recipe *recipe, rg_direction directions[RG_DIRECTIONS]);

// `powers` holds the sums of the first four powers of the values' scores. `products` holds the sums
// of the products of neighbours' scores, or of their ranks if the bins come from quantiles.
typedef struct {
    struct {
        double powers[4];
        double products[RG_DIRECTIONS];
    } sums;
    struct {
        uint64_t pairs[RG_DIRECTIONS];
        uint64_t impossible; // not finite, or outside the distribution
        uint64_t bad_checksums;
        uint64_t bins[RG_BINS];
    } counts;
    double lowest, highest;
    uint64_t longest_equal_run;

    // Only the leader has these. A repeat is a block or a tile that starts with the same values as
    // an earlier one.
    // `first_repeat` has the value numbers at which the first such pair starts.
    uint64_t repeats, first_repeat[2];
} rg_sample_stats;

// Collective. Reads the whole dataset, and computes its statistics.
randgrid_status rg_sample_stats_compute(const rg_job *job, const rg_dataset *dataset,
                                        const rg_expected_stats *expected_stats,
                                        rg_sample_stats *sample);
