// The Philox kernels and their arguments.
//
// A dataset's blocks are cut into segments of `rows` rows, which lie end to end in storage. An item
// is one path's part of a segment, and a GPU thread takes one item after another. A launch is short
// enough for 32 bits to number its items and its values.
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>

#include "cuda/divisor.h"
#include "maths/philox.h"
#include "maths/table.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RG_PHILOX_THREADS = 512,
    RG_PHILOX_STAGING_THREADS = 256,
    // The draws that each thread makes for a panel. An odd number of Philox blocks spreads the
    // threads over the banks of shared memory.
    RG_PHILOX_STAGED_DRAWS = 28,
    RG_PHILOX_VECTOR_BYTES = 16,
    RG_PHILOX_LONGEST_LAUNCH = 1 << 30, // values
};

// The ways of making a fill. COLUMNS and STAGED can make any range. The others are quicker, and
// philox_fill.c chooses them where they apply.
typedef enum {
    RG_PHILOX_COLUMNS,      // wide rows, stored directly
    RG_PHILOX_STAGED,       // narrow rows: a thread block puts a panel of segments in order first
    RG_PHILOX_ROW_VECTORS,  // wide rows, where an item is as many paths as fill a vector
    RG_PHILOX_PATH_VECTORS, // nt = 1, where an item is one vector
    RG_PHILOX_FIRSTS,       // np = 1
} rg_philox_method;

typedef struct {
    rg_mapping mapping;
    // It has been moved on, so that its path 0 starts the launch's first block.
    rg_philox_grid grid;
    void *values;
    // A vector that starts below `whole_vectors_below` lies wholly within the `count` values.
    uint32_t count, whole_vectors_below;
    uint32_t items, rows;
    uint32_t origin; // where the first block starts among the values, modulo 2^32
    rg_divisor items_per_segment, segments_per_block;
    // The launch starts at this segment of its first block. A block that is too long to number in
    // 32 bits is shortened, and `points_cut` is the number of points that were taken off the start
    // of the first block.
    uint32_t first_segment;
    uint64_t points_cut;
    rg_philox_method method;
    uint32_t table_room; // the bytes of shared memory that a table may take
} rg_philox_launch;

static inline unsigned rg_philox_threads(rg_philox_method method) {
    return method == RG_PHILOX_STAGED ? RG_PHILOX_STAGING_THREADS : RG_PHILOX_THREADS;
}

// Returns the bytes of the table that each thread block of the launch will copy to shared memory.
size_t rg_philox_table_bytes(const rg_philox_launch *launch);

cudaError_t rg_philox_launch_kernel(rg_philox_launch *launch, unsigned blocks, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
