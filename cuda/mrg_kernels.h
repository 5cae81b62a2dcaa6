// The MRG32k3a kernels and their arguments.
//
// A dataset's blocks are cut into segments of `rows` rows, which lie end to end in storage. A GPU
// thread makes one path's part of a segment, then jumps to the same path of a later segment.
#pragma once

#include <cuda_runtime_api.h>

#include "maths/mrg32k3a.h"
#include "maths/table.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RG_MRG_STAGING_THREADS = 128,
    RG_MRG_RUN_BYTES = 64, // what a thread makes between stores, by the method RUNS
    // This is 1 modulo 32, so that no two lanes share a bank of shared memory, whatever nt is.
    RG_MRG_STAGED_ROWS = 33,
    RG_MRG_LAUNCH_POWERS = 22, // a launch has fewer than 2^21 threads
};

typedef enum {
    RG_MRG_DIRECT, // wide rows, which are stored directly
    RG_MRG_STAGED, // narrow rows: a thread block puts several segments (a panel) in order first
    RG_MRG_RUNS,   // nt = 1 in a long fill: a warp stores a short run of each of its threads at a
                   // time
} rg_mrg_method;

// Where a segment starts, or a distance of whole segments.
typedef struct {
    uint64_t row;   // counted through the whole dataset
    uint64_t point; // within the block
} rg_mrg_place;

typedef struct {
    rg_mapping mapping;
    void *values;           // holds value `first` and onwards
    uint64_t first, end;    // the values wanted
    uint64_t np, padded_np; // `padded_np` is np rounded up to whole segments.
    // Adding this to a pointer avoids a multiplication, since the draws keep the multiplier busy.
    uint64_t row_bytes;
    uint32_t nt, rows;
    uint32_t segments_per_panel;
    uint32_t segments_at_once; // in the whole grid
    // This and the next are capped at a number above segments_at_once, so that they fit in 32 bits.
    uint32_t segments_per_block;
    uint32_t segments_left; // the segments that remain in the launch's first block
    uint64_t rounds; // the segments that each thread makes. With only one, none needs `grid_jump`.
    rg_mrg_method method;
    uint32_t table_room; // the bytes of shared memory that a table may take
    rg_mrg_place start, panel_step, grid_step;
    rg_mrg_state at_start, at_next_block;
    rg_mrg_jump grid_jump, grid_jump_with_carry;
    rg_mrg_jump path_powers[RG_MRG_LAUNCH_POWERS], segment_powers[RG_MRG_LAUNCH_POWERS];
} rg_mrg_launch;

// Finds the threads in each thread block of a launch's kernel, and how many of those blocks one
// multiprocessor can hold at once. The launch needs only its mapping, method and `table_room`.
cudaError_t rg_mrg_block_size(const rg_mrg_launch *launch, unsigned *threads, int *resident_blocks);
cudaError_t rg_mrg_launch_kernel(rg_mrg_launch *launch, unsigned blocks, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
