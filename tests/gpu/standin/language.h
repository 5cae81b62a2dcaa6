// Included ahead of an unchanged .cu file, so that a C++ compiler can build it for the stand-in.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <tuple>
#include <utility>

#undef __global__
#undef __device__
#undef __host__
#undef __shared__
#undef __forceinline__
#undef __launch_bounds__
#define __global__
#define __device__
#define __host__
#define __shared__ static // thread blocks run one after another
#define __forceinline__ inline
#define __launch_bounds__(...)

extern uint3 threadIdx, blockIdx;
extern dim3 blockDim, gridDim;
void __syncthreads();
void __syncwarp();

// The library's kernels have these from cuda/launch.cuh when nvcc compiles them.
char *rg_dynamic_shared_memory();
void rg_sync_team(unsigned number, unsigned threads);
template <class Real> void rg_start_copy(Real *to, const Real *from, bool is_wanted) {
    *to = is_wanted ? *from : 0;
}
inline void rg_finish_copies() {}

inline unsigned atomicXor(unsigned *word, unsigned bits) {
    return std::exchange(*word, *word ^ bits);
}

inline unsigned long long atomicMin(unsigned long long *word, unsigned long long other) {
    return std::exchange(*word, other < *word ? other : *word);
}

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return static_cast<unsigned long long>(static_cast<unsigned __int128>(a) * b >> 64);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return static_cast<unsigned>(
        (static_cast<unsigned long long>(high) << 32 | low) << shift % 32 >> 32);
}

namespace standin {

void load(const void *kernel);
cudaError_t launch(const void *function, std::function<void()> thread, dim3 grid, dim3 block,
                   size_t shared_bytes, cudaStream_t stream);

template <class... Parameters, size_t... Places>
std::function<void()> bind(void (*kernel)(Parameters...), void **arguments,
                           std::index_sequence<Places...>) {
    const std::tuple<Parameters...> copies(*static_cast<Parameters *>(arguments[Places])...);
    return [=] { std::apply(kernel, copies); };
}

template <class... Parameters>
std::function<void()> bind(void (*kernel)(Parameters...), void **arguments) {
    return standin::bind(kernel, arguments, std::index_sequence_for<Parameters...>());
}

template <class Kernel>
cudaError_t launch_kernel(Kernel *kernel, dim3 grid, dim3 block, void **arguments,
                          size_t shared_bytes, cudaStream_t stream) {
    load(reinterpret_cast<const void *>(kernel));
    return launch(reinterpret_cast<const void *>(kernel), standin::bind(kernel, arguments), grid,
                  block, shared_bytes, stream);
}

// A variable that is declared __device__.
cudaError_t find_symbol(void **pointer, void *symbol, size_t bytes);

} // namespace standin

#define cudaLaunchKernel standin::launch_kernel
#define cudaGetSymbolAddress(pointer, symbol) standin::find_symbol(pointer, symbol, sizeof(symbol))
