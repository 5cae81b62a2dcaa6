// A box is filled in batches of lines. A generator makes a batch's uniforms, which are then turned
// into values and copied to their places in the array.
#pragma once

#include "base/box.h"
#include "cpu/kernels.h"
#include "recipe/plan.h"

enum {
    RG_LONGEST_LINE = 128,
    RG_BATCH_VALUES = RG_GROUP * RG_LONGEST_LINE,
    // A kernel may write this many words before or after the uniforms.
    RG_BATCH_SPILL = 2 * RG_GROUP,
    RG_BATCH_WORDS = RG_BATCH_SPILL + 2 * RG_BATCH_VALUES + RG_BATCH_SPILL,
};

typedef struct {
    const rg_plan *plan;
    const rg_kernels *kernels;
    rg_box box;
    char *array;

    size_t lines; // at most RG_GROUP
    uint64_t offsets[RG_GROUP];
    alignas(64) uint32_t memory[RG_BATCH_WORDS], scratch[RG_BATCH_WORDS];
} rg_line_batch;

// Returns the batch's uniforms, in which the lines lie end to end.
static inline uint32_t *rg_batch_uniforms(rg_line_batch *batch) {
    return batch->memory + RG_BATCH_SPILL;
}

// Turns the batch's uniforms into values, stores those in the array, and empties the batch. It
// overwrites the scratch space.
void rg_batch_store(rg_line_batch *batch);

// A column is the same few points of many paths, such as one time step of every path. Its lines are
// too short to fill a vector, so it is drawn with a lane for each path instead.
typedef struct {
    rg_place corner;
    uint64_t paths;     // how many there are
    uint64_t path_step; // from one of them to the next
    size_t at_once;     // The paths in one batch, which is a multiple of RG_GROUP.
    size_t pitch;       // the words from one point's uniforms to the next point's, in the batch
    uint64_t offset;    // of the corner, in the array
    uint64_t stride;    // from one path to the next, in the array
} rg_column;

// Turns the uniforms of the column's paths `paths` into values, and stores those in the array. The
// batch must hold a row of those paths' uniforms for each point.
void rg_column_store(rg_line_batch *batch, const rg_column *column, rg_run paths);

// Returns the column whose corner is at `walk`, and whose paths are those of the axis `across`. Its
// points are the batch's line.
rg_column rg_column_of(const rg_line_batch *batch, rg_box_axis across, const rg_box_walk *walk);
