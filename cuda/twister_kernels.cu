#include "cuda/twister_kernels.h"

#include "cuda/outputs.cuh"

namespace {

// The ring holds a state and two steps' new words, so one barrier per step is enough.
constexpr uint32_t RING = 4096;
constexpr uint32_t WIDEST = 1024;

struct shared_state {
    uint32_t x[RING];
    uint32_t recursion[16], tempering[16];
};

// The parameters stay in registers, and the tables and words in shared memory.
template <bool IsMtgp> struct block_twister {
    shared_state &shared;
    const rg_twister_shape shape;

    __device__ __forceinline__ block_twister(shared_state &memory, const rg_twister &twister,
                                             const uint32_t *state)
        : shared(memory), shape(twister.shape) {
        for (uint32_t j = threadIdx.x; j < shape.words; j += blockDim.x)
            shared.x[j] = state[j];
        if (threadIdx.x < 16) {
            shared.recursion[threadIdx.x] = twister.recursion[threadIdx.x];
            shared.tempering[threadIdx.x] = twister.tempering[threadIdx.x];
        }
        __syncthreads();
    }

    __device__ __forceinline__ uint32_t word(uint32_t k) const { return shared.x[k % RING]; }

    __device__ __forceinline__ uint32_t draw(uint32_t k) const {
        const uint32_t before_pos = word(k + shape.pos - 1);
        const uint32_t made = rg_twister_next(&shape, shared.recursion, IsMtgp, word(k),
                                              word(k + 1), word(k + shape.pos));
        shared.x[(k + shape.words) % RING] = made;
        return rg_twister_temper(shared.tempering, IsMtgp, made, before_pos);
    }
};

// Each thread makes one value per step, so at resolution 53 a block has half as many threads.
template <class Output, bool IsMtgp>
__global__ void __launch_bounds__(WIDEST)
    fill(const rg_transform transform, const rg_twister_piece *pieces) {
    // Transforming several steps' draws together hides the latency of the arithmetic.
    constexpr uint32_t STEPS = 4;
    __shared__ shared_state shared;
    const rg_twister_piece &piece = pieces[blockIdx.x];
    const block_twister<IsMtgp> twister(shared, piece.twister, piece.state);
    auto *values = static_cast<typename Output::type *>(piece.values) + threadIdx.x;
    uint32_t k = threadIdx.x * Output::draws;
    uint64_t left = piece.count;
    for (; left >= (uint64_t)STEPS * blockDim.x; left -= (uint64_t)STEPS * blockDim.x) {
        uint32_t draws[STEPS][Output::draws];
#pragma unroll
        for (auto &step : draws) {
            for (uint32_t j = 0; j < Output::draws; j++)
                step[j] = twister.draw(k + j);
            k += blockDim.x * Output::draws;
            __syncthreads();
        }
#pragma unroll
        for (const auto &step : draws) {
            *values = Output::of(transform, step);
            values += blockDim.x;
        }
    }
    for (uint32_t done = 0; done < left; done += blockDim.x) {
        if (done + threadIdx.x < left) {
            uint32_t draws[Output::draws];
            for (uint32_t j = 0; j < Output::draws; j++)
                draws[j] = twister.draw(k + done * Output::draws + j);
            values[done] = Output::of(transform, draws);
        }
        __syncthreads();
    }
    if (piece.keep)
        for (uint32_t j = threadIdx.x; j < twister.shape.words; j += blockDim.x)
            piece.keep[j] = twister.word((uint32_t)piece.count * Output::draws + j);
}

// The new state's word j is the XOR of x[i + j] over the polynomial's coefficients i. Every slice
// steps through all the words, which is the cheap part, and sums its share of the coefficients.
template <bool IsMtgp>
__global__ void __launch_bounds__(WIDEST) jump(const rg_twister_piece *pieces) {
    constexpr uint32_t SUMS = IsMtgp ? 2 : 3; // words of the state for each thread
    __shared__ shared_state shared;
    const rg_twister_piece &piece = pieces[blockIdx.x];
    const block_twister<IsMtgp> twister(shared, piece.twister, piece.parent);
    const uint32_t groups = twister.shape.words; // of 32 coefficients
    uint32_t sums[SUMS] = {};
    uint32_t made = 0;
    for (uint32_t group = blockIdx.y; group < groups; group += gridDim.y) {
        for (; made < 32 * group + 32; made += blockDim.x) {
            twister.draw(made + threadIdx.x);
            __syncthreads();
        }
        for (uint32_t bits = piece.power[group]; bits != 0; bits &= bits - 1) {
            const uint32_t i = 32 * group + (uint32_t)__ffs((int)bits) - 1;
            for (uint32_t m = 0; m < SUMS; m++)
                if (threadIdx.x + m * blockDim.x < twister.shape.words)
                    sums[m] ^= twister.word(i + threadIdx.x + m * blockDim.x);
        }
    }
    for (uint32_t m = 0; m < SUMS; m++)
        if (threadIdx.x + m * blockDim.x < twister.shape.words)
            atomicXor(piece.state + threadIdx.x + m * blockDim.x, sums[m]);
}

} // namespace

cudaError_t rg_twister_launch_fill(const rg_transform *transform, const rg_twister *twister,
                                   const rg_twister_piece *pieces, unsigned count,
                                   cudaStream_t stream) {
    rg_transform by_value = *transform;
    void *arguments[] = {&by_value, &pieces};
    return rg_for_output(by_value, [&](auto output) {
        using Output = decltype(output);
        void (*const kernels[2])(rg_transform, const rg_twister_piece *) = {fill<Output, false>,
                                                                            fill<Output, true>};
        return cudaLaunchKernel(kernels[twister->is_mtgp], dim3(count),
                                dim3(twister->width / Output::draws), arguments, 0, stream);
    });
}

cudaError_t rg_twister_launch_jump(const rg_twister *twister, const rg_twister_piece *pieces,
                                   unsigned count, unsigned slices, cudaStream_t stream) {
    void *arguments[] = {&pieces};
    void (*const kernels[2])(const rg_twister_piece *) = {jump<false>, jump<true>};
    return cudaLaunchKernel(kernels[twister->is_mtgp], dim3(count, slices), dim3(twister->width),
                            arguments, 0, stream);
}
