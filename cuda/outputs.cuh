// The kinds of value that a kernel can be built for: every distribution at every precision.
#pragma once

#include "maths/value.h"

// Up to CUDA 12.4, cudaLaunchKernel cannot work out a kernel's type for itself.
template <class Kernel>
static cudaError_t rg_launch(Kernel *kernel, dim3 grid, dim3 block, void **arguments,
                             cudaStream_t stream) {
    return cudaLaunchKernel<Kernel>(kernel, grid, block, arguments, 0, stream);
}

template <uint32_t Distribution, rg_precision Precision> struct rg_output {
    typedef double type;
    static constexpr unsigned draws = Precision == RG_FLOAT64_PAIR ? 2 : 1;
    static __device__ __forceinline__ type of(const rg_transform &transform, const uint32_t *z) {
        return rg_value(Distribution, draws == 2, &transform, z[0], z[draws - 1]);
    }
};

template <uint32_t Distribution> struct rg_output<Distribution, RG_FLOAT32> {
    typedef float type;
    static constexpr unsigned draws = 1;
    static __device__ __forceinline__ type of(const rg_transform &transform, const uint32_t *z) {
        return rg_valuef(Distribution, &transform, z[0]);
    }
};

// Standard uniforms are the fractions themselves, and have kernels that leave the scaling out.
constexpr uint32_t RG_UNSCALED = UINT32_MAX;

template <> struct rg_output<RANDGRID_BITS, RG_WORD> {
    typedef uint32_t type;
    static constexpr unsigned draws = 1;
    static __device__ __forceinline__ type of(const rg_transform &, const uint32_t *z) {
        return z[0];
    }
};

template <uint32_t Distribution, class Choose>
static auto rg_for_precision(const rg_transform &transform, Choose choose) {
    if (transform.precision == RG_FLOAT32)
        return choose(rg_output<Distribution, RG_FLOAT32>());
    if (transform.precision == RG_FLOAT64)
        return choose(rg_output<Distribution, RG_FLOAT64>());
    return choose(rg_output<Distribution, RG_FLOAT64_PAIR>());
}

// Gives choose(output) for the transform's kind of output.
template <class Choose> static auto rg_for_output(const rg_transform &transform, Choose choose) {
    if (transform.distribution == RANDGRID_UNIFORM && transform.scaling.is_standard)
        return rg_for_precision<RG_UNSCALED>(transform, choose);
#define RG_CHOOSE(constant, name)                                                                  \
    if (transform.distribution == (constant))                                                      \
        return rg_for_precision<constant>(transform, choose);
    RG_DISTRIBUTIONS(RG_CHOOSE)
#undef RG_CHOOSE
    return choose(rg_output<RANDGRID_BITS, RG_WORD>());
}
