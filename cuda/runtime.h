// Checked calls to the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include "base/status.h"

// Records a failure of `call`, given as source text, under the function's name.
randgrid_status rg_cuda_status(cudaError_t error, const char *call);

#define RG_CUDA_STATUS(call) rg_cuda_status((call), #call)
#define RG_CUDA(call) RG_TRY(rg_cuda_status((call), #call))

randgrid_status rg_cuda_multiprocessors(unsigned *count);

// For a fill that copies from memory that will be freed, which a graph would repeat long after.
randgrid_status rg_refuse_capture(cudaStream_t stream, const char *what);

// Gives memory back to the stream's pool, and gives the first failure of `status` and that.
randgrid_status rg_free_after(randgrid_status status, void *memory, cudaStream_t stream);
