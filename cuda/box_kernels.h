// The kernels that fill a box. Each thread makes one piece of one line.
//
// They are compiled once for each precision, and choose the transform at run time. A box is seldom
// large enough for that choice to cost much.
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
    void *corner;            // the box's first element in the array
    uint64_t path, point;    // the path and the point of that element
    uint64_t length, stride; // a line's number of values, and their distance in the array
    uint32_t piece, threads; // `piece` is the values for each thread, and is a power of two.
    // If this is not NULL, the box has one axis besides its line, and index k on that axis stands
    // for path ids[k]. A row whose id is not below `paths` is left alone.
    const uint64_t *ids;
    uint64_t paths;
    uint32_t axes;
    // The fastest axis comes first. That one numbers the pieces of a line.
    rg_launched_axis axis[RG_LAUNCHED_AXES];
} rg_box_launch;

typedef struct {
    rg_mrg_state corner;
    uint32_t first_power[RG_LAUNCHED_AXES];
    // For each axis, from its `first_power` on, the jumps of 1, 2, 4 and more steps. A box takes at
    // most 32 and one for each axis. A list of paths takes 20 for its line and 60 for its ids.
    rg_mrg_jump powers[80];
} rg_mrg_box_jumps;

cudaError_t rg_philox_launch_box(rg_box_launch *launch, const rg_philox_grid *grid,
                                 cudaStream_t stream);
cudaError_t rg_mrg_launch_box(rg_box_launch *launch, rg_mrg_box_jumps *jumps, cudaStream_t stream);

cudaError_t rg_sobol_launch_box(rg_box_launch *launch, rg_sobol_source source, cudaStream_t stream);

// Copies the box from `stored`, which holds the stored values from the box's corner on. Each thread
// copies one value.
cudaError_t rg_launch_box_copy(rg_box_launch *launch, size_t value_bytes, const void *stored,
                               cudaStream_t stream);

#ifdef __cplusplus
}
#endif
