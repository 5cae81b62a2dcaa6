// Runs of consecutive numbers, which may be values, tiles or blocks, and lists of such runs.
#pragma once

#include "base/integers.h"
#include "base/status.h"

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

// A list of numbers, such as tiles, kept as runs so that its size does not grow with the dataset.
typedef struct {
    rg_run *runs;
    size_t length, capacity;
    uint64_t total; // how many numbers there are in all the runs
} rg_run_list;

// Returns a list that refers to one run. Do not add to it or free it.
static inline rg_run_list rg_run_list_of(rg_run *run) {
    return (rg_run_list){.runs = run, .length = 1, .capacity = 0, .total = run->count};
}

randgrid_status rg_run_list_add(rg_run_list *list, rg_run run);
void rg_run_list_sort(rg_run_list *list);
void rg_run_list_free(rg_run_list *list);

// Declares an empty list that is freed on leaving its scope.
#define RG_RUN_LIST(name) __attribute__((cleanup(rg_run_list_free))) rg_run_list name = {0}

// A walk over some positions of a list. Position 0 is the list's first number.
typedef struct {
    const rg_run *run;
    uint64_t taken; // how many numbers of `*run` have been passed
    uint64_t left;
} rg_run_walk;

rg_run_walk rg_run_list_walk(const rg_run_list *list, rg_run positions);

// Returns the next run, which has at least one number and at most `most`. The walk must have some
// numbers left.
rg_run rg_run_walk_next_run(rg_run_walk *walk, uint64_t most);

// Adds the numbers at some positions of `list` to `part`.
randgrid_status rg_run_list_add_part(rg_run_list *part, const rg_run_list *list, rg_run positions);
