#include "cuda/twister_kernels.h"

#include "cuda/outputs.cuh"

namespace {

constexpr uint32_t WIDEST = 1024;

// The state slides along a long array, and now and then is copied back to its start. That needs
// one barrier per step, and unlike a ring it needs no wrapping of each address.
constexpr uint32_t TRACK = 12000;

struct shared_state {
    uint32_t track[TRACK];
    uint32_t recursion[16], tempering[16];
};

// Every thread of a block makes the same calls, but for `draw`.
template <bool IsMtgp> struct block_twister {
    shared_state &shared;
    const rg_twister_shape shape;
    uint32_t oldest = 0; // the state's place on the track

    __device__ __forceinline__ block_twister(shared_state &memory, const rg_twister &twister,
                                             const uint32_t *state)
        : shared(memory), shape(twister.shape) {
        if (threadIdx.x < 16) {
            shared.recursion[threadIdx.x] = twister.recursion[threadIdx.x];
            shared.tempering[threadIdx.x] = twister.tempering[threadIdx.x];
        }
        copy_state(shared.track, state);
    }

    __device__ __forceinline__ void copy_state(uint32_t *to, const uint32_t *from) const {
        for (uint32_t j = threadIdx.x; j < shape.words; j += blockDim.x)
            to[j] = from[j];
        __syncthreads();
    }

    __device__ __forceinline__ uint32_t *x() const { return shared.track + oldest; }

    __device__ __forceinline__ void make_room(uint32_t draws) {
        if (oldest + shape.words + draws > TRACK) {
            copy_state(shared.track, x());
            oldest = 0;
        }
    }

    // The step's draw number k.
    __device__ __forceinline__ uint32_t draw(uint32_t k) const {
        uint32_t *words = x() + k;
        const uint32_t *at_pos = words + shape.pos;
        const uint32_t before_pos = at_pos[-1];
        const uint32_t made =
            rg_twister_next(&shape, shared.recursion, IsMtgp, words[0], words[1], *at_pos);
        words[shape.words] = made;
        return rg_twister_temper(shared.tempering, IsMtgp, made, before_pos);
    }

    __device__ __forceinline__ void end_step(uint32_t draws) {
        oldest += draws;
        __syncthreads();
    }
};

// Each thread makes one value per step, so at resolution 53 a block has half as many threads.
template <class Output, bool IsMtgp>
__global__ void __launch_bounds__(WIDEST, 1)
    fill(const rg_transform transform, const rg_twister_piece *pieces) {
    // Transforming several steps' draws together hides the latency of the arithmetic.
    constexpr uint32_t STEPS = 4;
    __shared__ shared_state shared;
    const rg_twister_piece &piece = pieces[blockIdx.x];
    block_twister<IsMtgp> twister(shared, piece.twister, piece.state);
    auto *value = static_cast<typename Output::type *>(piece.values) + threadIdx.x;
    const uint32_t width = blockDim.x * Output::draws;
    uint64_t left = piece.count;
    for (; left >= (uint64_t)STEPS * blockDim.x; left -= (uint64_t)STEPS * blockDim.x) {
        uint32_t draws[STEPS][Output::draws];
        twister.make_room(STEPS * width);
#pragma unroll
        for (auto &step : draws) {
            for (uint32_t j = 0; j < Output::draws; j++)
                step[j] = twister.draw(threadIdx.x * Output::draws + j);
            twister.end_step(width);
        }
#pragma unroll
        for (const auto &step : draws) {
            *value = Output::of(transform, step);
            value += blockDim.x;
        }
    }
    twister.make_room(STEPS * width);
    for (; left > 0; value += blockDim.x) {
        const uint32_t count = left < blockDim.x ? (uint32_t)left : blockDim.x;
        if (threadIdx.x < count) {
            uint32_t draws[Output::draws];
            for (uint32_t j = 0; j < Output::draws; j++)
                draws[j] = twister.draw(threadIdx.x * Output::draws + j);
            *value = Output::of(transform, draws);
        }
        twister.end_step(count * Output::draws);
        left -= count;
    }
}

// The new state's word j is the XOR of x[i + j] over the polynomial's coefficients i. Every slice
// steps through all the words, which is the cheap part, and sums its share of the coefficients.
template <bool IsMtgp>
__global__ void __launch_bounds__(WIDEST, 1) jump(const rg_twister_piece *pieces) {
    constexpr uint32_t SUMS = IsMtgp ? 2 : 3; // words of the state for each thread
    __shared__ shared_state shared;
    const rg_twister_piece &piece = pieces[blockIdx.x];
    block_twister<IsMtgp> twister(shared, piece.twister, piece.parent);
    const uint32_t words = twister.shape.words; // also the polynomial's, of 32 coefficients each
    uint32_t sums[SUMS] = {};
    for (uint32_t made = 0, group = blockIdx.y; group < words; made += blockDim.x) {
        twister.make_room(blockDim.x);
        const uint32_t *x = twister.x();
        twister.draw(threadIdx.x);
        twister.end_step(blockDim.x);
        for (; group < words && 32 * group < made + blockDim.x; group += gridDim.y) {
            const uint32_t bits = piece.power[group];
#pragma unroll
            for (uint32_t m = 0; m < SUMS; m++) {
                // A thread beyond the state's end repeats its last word, and drops that sum.
                const uint32_t j = threadIdx.x + m * blockDim.x;
                const uint32_t *terms = &x[32 * group - made + (j < words ? j : words - 1)];
#pragma unroll
                for (uint32_t bit = 0; bit < 32; bit++)
                    if (bits >> bit & 1)
                        sums[m] ^= terms[bit];
            }
        }
    }
#pragma unroll
    for (uint32_t m = 0; m < SUMS; m++)
        if (threadIdx.x + m * blockDim.x < words)
            atomicXor(&piece.state[threadIdx.x + m * blockDim.x], sums[m]);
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
        return rg_launch(kernels[twister->is_mtgp], dim3(count),
                         dim3(twister->width / Output::draws), arguments, stream);
    });
}

cudaError_t rg_twister_launch_jump(const rg_twister *twister, const rg_twister_piece *pieces,
                                   unsigned count, unsigned slices, cudaStream_t stream) {
    void *arguments[] = {&pieces};
    void (*const kernels[2])(const rg_twister_piece *) = {jump<false>, jump<true>};
    return rg_launch(kernels[twister->is_mtgp], dim3(count, slices), dim3(twister->width),
                     arguments, stream);
}
