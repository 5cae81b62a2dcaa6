// A box is filled in batches of lines. A generator makes a batch's draws, which are then turned
// into values and copied to their places in the array.
#pragma once

#include "base/box.h"
#include "cpu/kernels.h"
#include "recipe/plan.h"

enum {
    RG_LONGEST_LINE = 128,
    RG_BATCH_VALUES = RG_GROUP * RG_LONGEST_LINE,
    // A kernel may write this many words before or after the draws.
    RG_BATCH_SPILL = 2 * RG_GROUP,
};

typedef struct {
    const rg_plan *plan;
    const rg_kernels *kernels;
    rg_box box;
    char *array;

    size_t lines; // at most RG_GROUP
    uint64_t offsets[RG_GROUP];
    // Each value's first draw and, at resolution 53, its second. The lines lie end to end.
    alignas(64) uint32_t planes[2][RG_BATCH_SPILL + RG_BATCH_VALUES + RG_BATCH_SPILL];
    alignas(64) uint32_t scratch[RG_BATCH_SPILL + 2 * RG_BATCH_VALUES + RG_BATCH_SPILL];
    // Working space for the generator, which keeps its stack small.
    uint32_t words[2 * RG_LONGEST_LINE];
} rg_line_batch;

static inline uint32_t *rg_batch_plane(rg_line_batch *batch, size_t plane) {
    return batch->planes[plane] + RG_BATCH_SPILL;
}

// Turns the batch's draws into values, stores those in the array, and empties the batch. It
// overwrites the scratch space.
void rg_batch_store(rg_line_batch *batch);
