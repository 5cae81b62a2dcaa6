// Runs of consecutive numbers: values, tiles or blocks.
#pragma once

#include "base/integers.h"

typedef struct {
    uint64_t first, count;
} rg_run;

static inline uint64_t rg_run_end(rg_run run) { return run.first + run.count; }

static inline rg_run rg_overlap(rg_run a, rg_run b) {
    const uint64_t first = rg_max_u64(a.first, b.first);
    return (rg_run){first, rg_max_u64(first, rg_min_u64(rg_run_end(a), rg_run_end(b))) - first};
}

// Cuts the numbers 0 to total - 1 into `parts` runs whose lengths differ by at most 1, and returns
// run number `part`. It holds the numbers k for which floor(k * parts / total) is `part`.
static inline rg_run rg_even_part(uint64_t total, uint64_t part, uint64_t parts) {
    const uint64_t first = (uint64_t)(((rg_u128)total * part + parts - 1) / parts);
    return (rg_run){first, (uint64_t)(((rg_u128)total * (part + 1) + parts - 1) / parts) - first};
}
