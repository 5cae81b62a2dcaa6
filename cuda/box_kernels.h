// The kernels that fill a box. A thread makes one piece of one line.
//
// They are built for each precision and choose the transform as they run, since a box is seldom
// large enough for that to matter.
#pragma once

#include <cuda_runtime_api.h>

#include "cuda/divisor.h"
#include "cuda/sobol_kernels.h"
#include "maths/mrg32k3a.h"
#include "maths/philox.h"
#include "maths/table.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RG_LAUNCHED_AXES = 10,
    RG_LARGEST_BOX = 1 << 30, // values in one launch
    RG_BOX_CHUNK = 16,        // values that a thread makes between stores
};

typedef struct {
    rg_divisor count;
    uint64_t paths, points, step, stride; // from one index to the next
} rg_launched_axis;

typedef struct {
    rg_mapping mapping;
    void *corner;            // in the array
    uint64_t path, point;    // the corner's
    uint64_t length, stride; // of a line
    uint32_t piece, threads; // the first is a power of two
    uint32_t axes;
    rg_launched_axis axis[RG_LAUNCHED_AXES]; // the quickest first, which counts a line's pieces
} rg_box_launch;

typedef struct {
    rg_mrg_state corner;
    uint32_t first_power[RG_LAUNCHED_AXES];
    rg_mrg_jump powers[32 + RG_LAUNCHED_AXES]; // for each axis, its step made 2^k times
} rg_mrg_box_jumps;

cudaError_t rg_philox_launch_box(rg_box_launch *launch, const rg_philox_grid *grid,
                                 cudaStream_t stream);
cudaError_t rg_mrg_launch_box(rg_box_launch *launch, rg_mrg_box_jumps *jumps, cudaStream_t stream);

cudaError_t rg_sobol_launch_box(rg_box_launch *launch, rg_sobol_source source, cudaStream_t stream);

// Copies the box from `stored`, which has the stored values from its corner on. A piece is a value.
cudaError_t rg_launch_box_copy(rg_box_launch *launch, size_t value_bytes, const void *stored,
                               cudaStream_t stream);

#ifdef __cplusplus
}
#endif
