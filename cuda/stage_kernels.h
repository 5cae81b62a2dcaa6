// The kernels that apply the bridge and the correlation to standard normals in memory. In the
// first, each thread block holds one part in shared memory. A part is several whole paths, or one
// subtree of a long bridge, or some steps if there is no bridge.
#pragma once

#include <cuda_runtime_api.h>

#include "cuda/divisor.h"
#include "maths/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { RG_STAGE_THREADS = 256, RG_STAGE_BYTES = 17 << 10 };

// A correlation of more factors than this has a kernel of its own.
enum { RG_FEW_FACTORS = 16 };

// With no bridge, each step counts as a path of its own. `normals` and `values` may be the same
// array if `level` is 0.
typedef struct {
    rg_stage stage;
    const void *normals;
    void *values;
    uint64_t paths;
    uint32_t path_values;
    uint32_t level; // the depth in the bridge of the subtrees
    uint32_t pitch; // between a part's paths in shared memory
    // The paths in a part, the values in a whole path, and the number of factors.
    rg_divisor part_paths, part_values, factors;
} rg_stage_launch;

cudaError_t rg_stage_launch_kernel(rg_stage_launch *launch, bool single, unsigned blocks,
                                   cudaStream_t stream);

// Applies the correlation and the scaling in place, to `rows` steps of the stage's factors each.
cudaError_t rg_launch_product(rg_stage stage, bool single, void *values, uint32_t rows,
                              cudaStream_t stream);

#ifdef __cplusplus
}
#endif
