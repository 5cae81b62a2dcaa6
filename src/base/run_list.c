#include "base/run_list.h"

#include <stdlib.h>

#include "base/status.h"

randgrid_status rg_run_list_add(rg_run_list *list, rg_run run) {
    if (run.count == 0)
        return RANDGRID_OK;
    if (list->length > 0 && rg_run_end(list->runs[list->length - 1]) == run.first) {
        list->runs[list->length - 1].count += run.count;
    } else {
        if (list->length == list->capacity) {
            const size_t capacity = 2 * list->capacity + 8;
            rg_run *runs = realloc(list->runs, capacity * sizeof *runs);
            if (!runs)
                return RG_NO_MEMORY();
            list->runs = runs;
            list->capacity = capacity;
        }
        list->runs[list->length++] = run;
    }
    list->total += run.count;
    return RANDGRID_OK;
}

static int by_first(const void *a, const void *b) {
    return rg_compare(((const rg_run *)a)->first, ((const rg_run *)b)->first);
}

void rg_run_list_sort(rg_run_list *list) {
    if (list->length > 1)
        qsort(list->runs, list->length, sizeof *list->runs, by_first);
}

void rg_run_list_free(rg_run_list *list) {
    free(list->runs);
    *list = (rg_run_list){0};
}

rg_run_walk rg_run_list_walk(const rg_run_list *list, rg_run positions) {
    return (rg_run_walk){.run = list->runs, .taken = positions.first, .left = positions.count};
}

uint64_t rg_run_walk_next(rg_run_walk *walk) {
    while (walk->taken >= walk->run->count) {
        walk->taken -= walk->run->count;
        walk->run++;
    }
    walk->left--;
    return walk->run->first + walk->taken++;
}
