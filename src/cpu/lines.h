// A box's lines, a batch at a time: a generator draws them, and then they become values and go to
// their places in the array.
#pragma once

#include "base/box.h"
#include "cpu/kernels.h"
#include "recipe/plan.h"

enum {
    RG_LONGEST_LINE = 128,
    RG_BATCH_VALUES = RG_GROUP * RG_LONGEST_LINE,
    RG_BATCH_SPILL = 2 * RG_GROUP, // words that may be written on either side of the draws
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
    uint32_t words[2 * RG_LONGEST_LINE]; // for the generator, to keep its stack small
} rg_line_batch;

static inline uint32_t *rg_batch_plane(rg_line_batch *batch, size_t plane) {
    return batch->planes[plane] + RG_BATCH_SPILL;
}

// Stores the batch, and empties it. It overwrites the scratch space.
void rg_batch_store(rg_line_batch *batch);
