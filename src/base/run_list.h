// A list of numbers, such as tiles, kept as runs so that its size does not grow with the dataset.
#pragma once

#include "base/run.h"
#include "base/status.h"

typedef struct {
    rg_run *runs;
    size_t length, capacity;
    uint64_t total; // how many numbers there are in all the runs
} rg_run_list;

// Returns a list that refers to one run. Do not add to it or free it.
static inline rg_run_list rg_run_list_of(rg_run *run) {
    return (rg_run_list){.runs = run, .length = 1, .total = run->count};
}

randgrid_status rg_run_list_add(rg_run_list *list, rg_run run);
void rg_run_list_sort(rg_run_list *list);
void rg_run_list_free(rg_run_list *list);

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
