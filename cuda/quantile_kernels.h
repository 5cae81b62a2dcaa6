// The kernels for the quantiles of whole arrays.
#pragma once

#include <cuda_runtime_api.h>

#include "base/quantile_arrays.h"

#ifdef __cplusplus
extern "C" {
#endif

// Queues the arrays' quantiles. The kernel lowers `*first_bad`, which is in device memory, to the
// index of any element that is out of range.
cudaError_t rg_launch_quantiles(rg_quantile_arrays arrays, uint64_t *first_bad,
                                cudaStream_t stream);

#ifdef __cplusplus
}
#endif
