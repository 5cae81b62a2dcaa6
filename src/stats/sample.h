// One pass over a file's values, shared among the ranks, in bounded memory.
#pragma once

#include "io/file/dataset.h"
#include "job/job.h"
#include "stats/expected.h"

// Neighbours whose correlation is taken: values `lag` apart within the same `period` of storage.
// There is one for each axis of a shape. Otherwise the first is between threads, and the second
// along paths.
enum { RG_DIRECTIONS = RANDGRID_MOST_AXES };
typedef struct {
    uint64_t lag, period;
} rg_direction;

// Gives their number.
int rg_directions_of(const randgrid_recipe *recipe, rg_direction directions[RG_DIRECTIONS]);

// The sums are of the yardstick's scores, and the products of its ranks if it has those.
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

    // On the leader: stretches that start a block or a tile, and equal an earlier one.
    uint64_t repeats, first_repeat[2]; // the two values' numbers
} rg_sample_stats;

// Collective.
randgrid_status rg_sample_stats_compute(const rg_job *job, const rg_dataset *dataset,
                                        const rg_expected_stats *expected_stats,
                                        rg_sample_stats *sample);
