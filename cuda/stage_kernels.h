// The kernel that takes standard normals through the stage. A thread block has one part in shared
// memory: several whole paths, one subtree of a long bridge, or with no bridge some steps.
#pragma once

#include <cuda_runtime_api.h>

#include "cuda/divisor.h"
#include "maths/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { RG_STAGE_THREADS = 256, RG_STAGE_BYTES = 17 << 10 };

// With no bridge, each step counts as a path. The two arrays may be one if the level is 0.
typedef struct {
    rg_stage stage;
    const void *normals;
    void *values;
    uint64_t paths;
    uint32_t path_values;
    uint32_t level;                              // of the subtrees
    uint32_t pitch;                              // between a part's paths in shared memory
    rg_divisor part_paths, part_values, factors; // the second is of a whole path
} rg_stage_launch;

cudaError_t rg_stage_launch_kernel(rg_stage_launch *launch, bool single, unsigned blocks,
                                   cudaStream_t stream);

#ifdef __cplusplus
}
#endif
