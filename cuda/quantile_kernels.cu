#include "cuda/quantile_kernels.h"

#include <randgrid/draw.h>

#include "cuda/launch.cuh"

namespace {

constexpr uint32_t THREADS = 128, MOST_BLOCKS = 1 << 20;

template <uint32_t Distribution>
__device__ __forceinline__ auto quantile_at(const rg_quantile_arrays &arrays, uint64_t k) {
    const auto *first = static_cast<const double *>(arrays.first);
    if constexpr (Distribution == RANDGRID_POISSON)
        return randgrid_quantile_poisson(arrays.u[k], first[k]);
    else if constexpr (Distribution == RANDGRID_BINOMIAL)
        return randgrid_quantile_binomial(
            arrays.u[k], static_cast<const int64_t *>(arrays.first)[k], arrays.second[k]);
    else if constexpr (Distribution == RANDGRID_GAMMA)
        return randgrid_quantile_gamma(arrays.u[k], first[k]);
    else if constexpr (Distribution == RANDGRID_BETA)
        return randgrid_quantile_beta(arrays.u[k], first[k], arrays.second[k]);
    else
        return randgrid_quantile_normal(arrays.u[k]);
}

__device__ __forceinline__ bool is_refusal(int64_t count) { return count == RANDGRID_NO_COUNT; }
__device__ __forceinline__ bool is_refusal(double x) {
    return rg_bits(x) == rg_bits(rg_not_a_number());
}

template <uint32_t Distribution>
__global__ void __launch_bounds__(THREADS, 1)
    quantiles(const rg_quantile_arrays arrays, unsigned long long *first_bad) {
    for (uint64_t k = uint64_t{blockIdx.x} * THREADS + threadIdx.x; k < arrays.count;
         k += uint64_t{gridDim.x} * THREADS) {
        auto value = quantile_at<Distribution>(arrays, k);
        static_cast<decltype(value) *>(arrays.values)[k] = value;
        if (is_refusal(value))
            atomicMin(first_bad, static_cast<unsigned long long>(k));
    }
}

auto kernel_for(uint32_t distribution) {
    switch (distribution) {
    case RANDGRID_POISSON:
        return &quantiles<RANDGRID_POISSON>;
    case RANDGRID_BINOMIAL:
        return &quantiles<RANDGRID_BINOMIAL>;
    case RANDGRID_GAMMA:
        return &quantiles<RANDGRID_GAMMA>;
    case RANDGRID_BETA:
        return &quantiles<RANDGRID_BETA>;
    default:
        return &quantiles<RANDGRID_NORMAL>;
    }
}

} // namespace

cudaError_t rg_launch_quantiles(rg_quantile_arrays arrays, uint64_t *first_bad,
                                cudaStream_t stream) {
    const uint64_t blocks = (arrays.count + THREADS - 1) / THREADS;
    void *arguments[] = {&arrays, &first_bad};
    return rg_launch(kernel_for(arrays.distribution),
                     dim3(blocks < MOST_BLOCKS ? static_cast<unsigned>(blocks) : MOST_BLOCKS),
                     dim3(THREADS), arguments, stream);
}
