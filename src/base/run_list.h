// A list of numbers, such as tiles, kept as runs so that its size does not grow with the dataset.
#pragma once

#include "base/run.h"
#include "base/status.h"

typedef struct {
    rg_run *runs;
    size_t length, capacity;
    uint64_t total; // numbers in all the runs
} rg_run_list;

// A view of one run, which is neither to be added to nor freed.
static inline rg_run_list rg_run_list_of(rg_run *run) {
    return (rg_run_list){.runs = run, .length = 1, .total = run->count};
}

randgrid_status rg_run_list_add(rg_run_list *list, rg_run run);
void rg_run_list_sort(rg_run_list *list);
void rg_run_list_free(rg_run_list *list);

// Walks over part of a list.
typedef struct {
    const rg_run *run;
    uint64_t taken; // from *run
    uint64_t left;
} rg_run_walk;

rg_run_walk rg_run_list_walk(const rg_run_list *list, rg_run positions);

// Takes the next run: at most `most` numbers, and at least one. Needs walk->left > 0.
rg_run rg_run_walk_next_run(rg_run_walk *walk, uint64_t most);

// Adds the numbers at some positions of `list` to `part`.
randgrid_status rg_run_list_add_part(rg_run_list *part, const rg_run_list *list, rg_run positions);
