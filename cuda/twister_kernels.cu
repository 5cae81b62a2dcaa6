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

__device__ __forceinline__ const uint32_t *power_of(const rg_twister_map &map, uint32_t k,
                                                    uint32_t sequence) {
    return map.powers + (size_t{k - map.lowest_power} * map.sequence_count + sequence) * map.words;
}

// A twister that a thread block runs together. Every thread makes the same calls, except for
// `draw`. In each step a thread makes `Draws` draws.
template <bool IsMtgp, uint32_t Draws> struct block_twister {
    // the words of a jumped state that each thread sums
    static constexpr uint32_t SUMS = (IsMtgp ? 2 : 3) * Draws;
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

    // Makes draw number k of the current step.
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

    __device__ __forceinline__ void step(uint32_t draws) {
        make_room(draws);
        for (uint32_t k = threadIdx.x; k < draws; k += blockDim.x)
            draw(k);
        end_step(draws);
    }

    // After a jump, the state's word j is the XOR of x[i + j] over the polynomial's coefficients i.
    // This steps through all the words, which is the cheap part, and sums one slice of the
    // coefficients. It calls use(j, sum) for each word.
    template <class Use>
    __device__ __forceinline__ void sum_jump(const uint32_t *power, uint32_t slice, uint32_t slices,
                                             Use use) {
        // The polynomial has this many words too, each of 32 coefficients.
        const uint32_t words = shape.words;
        const uint32_t width = blockDim.x * Draws;
        uint32_t sums[SUMS] = {};
        for (uint32_t made = 0, group = slice; group < words; made += width) {
            step(width);
            for (; group < words && 32 * group < made + width; group += slices) {
                const uint32_t bits = power[group];
#pragma unroll
                for (uint32_t m = 0; m < SUMS; m++) {
                    // A thread beyond the state's end repeats its last word, and drops that sum.
                    const uint32_t j = threadIdx.x + m * blockDim.x;
                    const uint32_t *terms =
                        x() - width + (32 * group - made) + (j < words ? j : words - 1);
#pragma unroll
                    for (uint32_t bit = 0; bit < 32; bit++)
                        if (bits >> bit & 1)
                            sums[m] ^= terms[bit];
                }
            }
        }
        __syncthreads();
#pragma unroll
        for (uint32_t m = 0; m < SUMS; m++)
            if (threadIdx.x + m * blockDim.x < words)
                use(threadIdx.x + m * blockDim.x, sums[m]);
    }

    __device__ __forceinline__ void skip(const rg_twister_map &map, uint32_t sequence,
                                         uint64_t draws) {
        for (uint32_t k = map.lowest_power; draws >> k != 0; k++)
            if (draws >> k & 1) {
                sum_jump(power_of(map, k, sequence), 0, 1,
                         [&](uint32_t j, uint32_t sum) { shared.track[j] = sum; });
                oldest = 0;
                __syncthreads();
            }
        const uint32_t width = blockDim.x * Draws;
        for (auto left = static_cast<uint32_t>(draws & ((uint64_t{1} << map.lowest_power) - 1));
             left > 0;) {
            const uint32_t count = left < width ? left : width;
            step(count);
            left -= count;
        }
    }
};

// Each thread makes one value per step, so at resolution 53 a block has half as many threads.
template <class Output, bool IsMtgp>
__global__ void __launch_bounds__(WIDEST / Output::draws, 1) fill(const rg_twister_launch launch) {
    // Transforming several steps' draws together hides the latency of the arithmetic.
    constexpr uint32_t STEPS = 4;
    __shared__ shared_state shared;
    const rg_twister_map &map = launch.map;
    const uint32_t number = launch.first_sequence + blockIdx.y;
    const rg_mapped_sequence &sequence = map.sequences[number];
    // These count values from the sequence's first checkpoint.
    const uint64_t wanted = launch.first > sequence.first ? launch.first - sequence.first : 0;
    const uint64_t end = (launch.end < sequence.end ? launch.end : sequence.end) - sequence.first;
    const uint64_t piece = (wanted >> launch.piece_bits) + blockIdx.x;
    const uint64_t start = blockIdx.x == 0 ? wanted : piece << launch.piece_bits;
    if (start >= end)
        return;
    const uint64_t checkpoint = start >> map.spacing_bits;
    block_twister<IsMtgp, Output::draws> twister(
        shared, sequence.twister,
        map.states + (checkpoint * map.sequence_count + number) * map.words);
    twister.skip(map, number, (start - (checkpoint << map.spacing_bits)) * Output::draws);
    auto *value = static_cast<typename Output::type *>(launch.values) +
                  (sequence.first + start - launch.first) + threadIdx.x;
    const uint32_t width = blockDim.x * Output::draws;
    const uint64_t next_piece = (piece + 1) << launch.piece_bits;
    uint64_t left = (next_piece < end ? next_piece : end) - start;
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
            *value = Output::of(launch.mapping, step);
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
            *value = Output::of(launch.mapping, draws);
        }
        twister.end_step(count * Output::draws);
        left -= count;
    }
}

template <bool IsMtgp>
__global__ void __launch_bounds__(WIDEST, 1)
    jump(const rg_twister_map map, uint32_t known, uint32_t power) {
    __shared__ shared_state shared;
    const uint32_t sequence = blockIdx.x % map.sequence_count;
    uint32_t *parent = map.states + size_t{blockIdx.x} * map.words;
    uint32_t *state = parent + size_t{known} * map.sequence_count * map.words;
    block_twister<IsMtgp, 1> twister(shared, map.sequences[sequence].twister, parent);
    twister.sum_jump(power_of(map, power, sequence), blockIdx.y, gridDim.y,
                     [&](uint32_t j, uint32_t sum) { atomicXor(&state[j], sum); });
}

} // namespace

cudaError_t rg_twister_launch_fill(rg_twister_launch *launch, const rg_twister *twister,
                                   unsigned pieces_each, unsigned sequences, cudaStream_t stream) {
    void *arguments[] = {launch};
    return rg_for_output(launch->mapping.transform, [&](auto output) {
        using Output = decltype(output);
        void (*const kernels[2])(rg_twister_launch) = {fill<Output, false>, fill<Output, true>};
        return rg_launch(kernels[twister->is_mtgp], dim3(pieces_each, sequences),
                         dim3(twister->width / Output::draws), arguments, stream);
    });
}

cudaError_t rg_twister_launch_jump(rg_twister_map map, const rg_twister *twister, uint32_t known,
                                   uint32_t power, unsigned count, unsigned slices,
                                   cudaStream_t stream) {
    void *arguments[] = {&map, &known, &power};
    void (*const kernels[2])(rg_twister_map, uint32_t, uint32_t) = {jump<false>, jump<true>};
    return rg_launch(kernels[twister->is_mtgp], dim3(count, slices), dim3(twister->width),
                     arguments, stream);
}
