// Times work on a GPU by the wall clock, so that the host's part counts.
#pragma once

#include <cuda_runtime_api.h>
#include <randgrid/randgrid.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"

enum { EXIT_NO_GPU = 77, REPEATS = 7 };

#define CHECK(call)                                                                                \
    do {                                                                                           \
        if ((call) != 0) {                                                                         \
            fprintf(stderr, "%s failed %s\n", #call, randgrid_last_error());                       \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

static inline int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Of one call. The first is not timed, which leaves out any setting up.
static inline double median_seconds(void (*queue)(void *), void *context, int calls) {
    double seconds[REPEATS];
    queue(context);
    CHECK(cudaDeviceSynchronize());
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double started = rg_now();
        for (int call = 0; call < calls; call++)
            queue(context);
        CHECK(cudaDeviceSynchronize());
        seconds[repeat] = (rg_now() - started) / calls;
    }
    qsort(seconds, REPEATS, sizeof *seconds, by_size);
    return seconds[REPEATS / 2];
}
