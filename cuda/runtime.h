// Checked calls to the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include "base/status.h"

// Records a failure of `call`, given as source text, under the function's name.
randgrid_status rg_cuda_status(cudaError_t error, const char *call);

#define RG_CUDA_STATUS(call) rg_cuda_status((call), #call)
#define RG_CUDA(call) RG_TRY(rg_cuda_status((call), #call))

randgrid_status rg_cuda_multiprocessors(unsigned *count);
