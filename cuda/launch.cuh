// Launching a kernel, and the shared memory and barriers that a kernel has once it runs.
#pragma once

#include <cstddef>
#include <cstdint>

// A kernel, with the bytes of dynamic shared memory that each of its thread blocks needs. The
// function is null where there is no such kernel.
template <class... Parameters> struct rg_kernel {
    void (*function)(Parameters...);
    size_t shared_bytes = 0;
};

// A kernel gets more than 48 KiB of shared memory only after it has asked for it. A kernel always
// asks for the same amount, so threads that launch it at once cannot undo each other's requests.
template <class... Parameters>
static cudaError_t rg_allow_shared_memory(rg_kernel<Parameters...> kernel) {
    if (kernel.shared_bytes <= 48 << 10)
        return cudaSuccess;
    return cudaFuncSetAttribute(reinterpret_cast<const void *>(kernel.function),
                                cudaFuncAttributeMaxDynamicSharedMemorySize,
                                static_cast<int>(kernel.shared_bytes));
}

// A grid of no blocks only loads the kernel. CUDA would otherwise load it at its first launch, and
// wait there for the work in every other stream. Up to CUDA 12.4, cudaLaunchKernel cannot work out
// a kernel's type for itself.
template <class... Parameters>
static cudaError_t rg_launch(rg_kernel<Parameters...> kernel, dim3 grid, dim3 block,
                             void **arguments, cudaStream_t stream) {
    cudaFuncAttributes attributes;
    if (grid.x == 0)
        return kernel.function ? cudaFuncGetAttributes(
                                     &attributes, reinterpret_cast<const void *>(kernel.function))
                               : cudaSuccess;
    const cudaError_t error = rg_allow_shared_memory(kernel);
    if (error != cudaSuccess)
        return error;
    return cudaLaunchKernel<void(Parameters...)>(kernel.function, grid, block, arguments,
                                                 kernel.shared_bytes, stream);
}

template <class... Parameters>
static cudaError_t rg_launch(void (*function)(Parameters...), dim3 grid, dim3 block,
                             void **arguments, cudaStream_t stream) {
    return rg_launch(rg_kernel<Parameters...>{function}, grid, block, arguments, stream);
}

// C++ cannot express these functions, so the tests' simulated runtime has its own.
#ifdef __CUDACC__

#include <cuda_pipeline_primitives.h>

static __device__ __forceinline__ char *rg_dynamic_shared_memory() {
    extern __shared__ uint4 memory[];
    return reinterpret_cast<char *>(memory);
}

// Waits until `threads` threads have reached barrier `number`. They must be whole warps. The number
// is from 1 to 15, since __syncthreads() has barrier 0.
static __device__ __forceinline__ void rg_sync_team(uint32_t number, uint32_t threads) {
    asm volatile("barrier.sync %0, %1;" : : "r"(number), "r"(threads) : "memory");
}

// Starts copying a number from global to shared memory, or else storing a zero there. The thread
// may count on that only after rg_finish_copies(), and other threads only after a further barrier.
template <class Real>
static __device__ __forceinline__ void rg_start_copy(Real *to, const Real *from, bool is_wanted) {
    if (is_wanted)
        __pipeline_memcpy_async(to, from, sizeof *to);
    else
        *to = 0;
}

static __device__ __forceinline__ void rg_finish_copies() {
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

#endif
