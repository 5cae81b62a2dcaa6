// Shared by the GPU tests, which run on the stand-in runtime and on a real GPU alike.
#pragma once

#include <cuda_runtime_api.h>
#include <stdio.h>

#include "support/testing.h"

#define assert_cuda(call) assert_int_equal((call), cudaSuccess)

static inline void exit_unless_there_is_a_gpu(void) {
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess || count == 0) {
        printf("skipped: no GPU (%s)\n", cudaGetErrorString(error));
        exit(EXIT_SKIPPED);
    }
}
