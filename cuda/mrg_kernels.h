// The MRG32k3a kernels and their arguments.
//
// A dataset's blocks are cut into segments of `rows` rows, which lie end to end in storage. A GPU
// thread makes one path's part of a segment, then jumps to the same path of a later segment.
// Wide rows are stored directly. For narrow ones, a thread block stages several segments (a panel)
// in shared memory and stores them in order.
#pragma once

#include <cuda_runtime_api.h>

#include "maths/mrg32k3a.h"
#include "maths/table.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RG_MRG_THREADS = 128,
    // This is 1 modulo 32, so that no two lanes share a bank of shared memory, whatever nt is.
    RG_MRG_STAGED_ROWS = 33,
    RG_MRG_LAUNCH_POWERS = 22, // a launch has fewer than 2^21 threads
};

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
    uint32_t is_one_round;  // Each thread makes only one segment, so none needs `grid_jump`.
    rg_mrg_place start, panel_step, grid_step;
    rg_mrg_state at_start, at_next_block;
    rg_mrg_jump grid_jump, grid_jump_with_carry;
    rg_mrg_jump path_powers[RG_MRG_LAUNCH_POWERS], segment_powers[RG_MRG_LAUNCH_POWERS];
} rg_mrg_launch;

// Finds how many thread blocks of the kernel one multiprocessor can hold at once.
cudaError_t rg_mrg_resident_blocks(const rg_transform *transform, bool staged, int *blocks);
cudaError_t rg_mrg_launch_kernel(rg_mrg_launch *launch, bool staged, unsigned blocks,
                                 cudaStream_t stream);

#ifdef __cplusplus
}
#endif
