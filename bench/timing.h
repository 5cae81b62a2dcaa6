// Times work by the wall clock, so that on a GPU the host's part counts.
#pragma once

#include <randgrid/randgrid.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

enum { EXIT_NO_GPU = 77, REPEATS = 7 };

#define CHECK(call)                                                                                \
    do {                                                                                           \
        if ((call) != 0) {                                                                         \
            fprintf(stderr, "%s failed %s\n", #call, randgrid_last_error());                       \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

#ifdef RG_BENCH_CUDA
#include <cuda_runtime_api.h>
#define ON_GPU(call) CHECK(call)
#else
#define ON_GPU(call) exit(EXIT_NO_GPU)
#endif

static inline void *allocate(bool on_gpu, size_t bytes) {
    void *memory = on_gpu ? NULL : aligned_alloc(64, (bytes + 63) / 64 * 64);
    if (on_gpu)
        ON_GPU(cudaMalloc(&memory, bytes));
    return memory;
}

static inline void release(bool on_gpu, void *memory) {
    if (on_gpu)
        ON_GPU(cudaFree(memory));
    else
        free(memory);
}

// A program that answers many requests starts CUDA only once.
enum { MAX_WORDS = 64 };
typedef struct {
    char line[4096];
    char *words[MAX_WORDS];
    int count;
} request;

// Sends out the answer to the last request, and reads the next. Returns false after the last.
static inline bool read_request(request *next) {
    fflush(stdout);
    if (!fgets(next->line, sizeof next->line, stdin))
        return false;
    char *rest;
    next->count = 0;
    for (char *word = strtok_r(next->line, " \n", &rest); word && next->count < MAX_WORDS;
         word = strtok_r(NULL, " \n", &rest))
        next->words[next->count++] = word;
    return next->count > 0;
}

static inline void wait_for(bool on_gpu) {
    if (on_gpu)
        ON_GPU(cudaDeviceSynchronize());
}

static inline int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Of one call. The first is not timed, which leaves out any setting up.
static inline double median_seconds(bool on_gpu, void (*queue)(void *), void *context, int calls) {
    double seconds[REPEATS];
    queue(context);
    wait_for(on_gpu);
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double started = rg_now();
        for (int call = 0; call < calls; call++)
            queue(context);
        wait_for(on_gpu);
        seconds[repeat] = (rg_now() - started) / calls;
    }
    qsort(seconds, REPEATS, sizeof *seconds, by_size);
    return seconds[REPEATS / 2];
}
