#include "base/runs.h"

#include <stdlib.h>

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
    if (list->length < 2)
        return;
    qsort(list->runs, list->length, sizeof *list->runs, by_first);
    size_t last = 0;
    for (size_t k = 1; k < list->length; k++)
        if (rg_run_end(list->runs[last]) == list->runs[k].first)
            list->runs[last].count += list->runs[k].count;
        else
            list->runs[++last] = list->runs[k];
    list->length = last + 1;
}

void rg_run_list_free(rg_run_list *list) {
    free(list->runs);
    *list = (rg_run_list){0};
}

rg_run_walk rg_run_list_walk(const rg_run_list *list, rg_run positions) {
    return (rg_run_walk){.run = list->runs, .taken = positions.first, .left = positions.count};
}

rg_run rg_run_walk_next_run(rg_run_walk *walk, uint64_t most) {
    while (walk->taken >= walk->run->count) {
        walk->taken -= walk->run->count;
        walk->run++;
    }
    const rg_run next = {walk->run->first + walk->taken,
                         rg_min_u64(rg_min_u64(most, walk->left), walk->run->count - walk->taken)};
    walk->taken += next.count;
    walk->left -= next.count;
    return next;
}

randgrid_status rg_run_list_add_part(rg_run_list *part, const rg_run_list *list, rg_run positions) {
    for (rg_run_walk walk = rg_run_list_walk(list, positions); walk.left > 0;)
        RG_TRY(rg_run_list_add(part, rg_run_walk_next_run(&walk, UINT64_MAX)));
    return RANDGRID_OK;
}
