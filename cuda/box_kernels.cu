#include "cuda/box_kernels.h"

#include "cuda/outputs.cuh"

namespace {

constexpr uint32_t THREADS = 128;

struct piece {
    uint64_t offset; // in the array
    uint32_t count;  // 0 for a thread that has none
};

// Calls go(axis, index) for the thread's index on each axis.
template <class Go>
__device__ __forceinline__ piece find_piece(const rg_box_launch &launch, Go go) {
    uint32_t rest = blockIdx.x * THREADS + threadIdx.x;
    if (rest >= launch.threads)
        return {0, 0};
    piece found = {0, 0};
#pragma unroll 1
    for (uint32_t k = 0; k < launch.axes; k++) {
        const uint32_t above = rg_quotient(rest, launch.axis[k].count);
        const uint32_t index = rest - above * launch.axis[k].count.d;
        const uint64_t left = launch.length - uint64_t{index} * launch.piece;
        if (k == 0)
            found.count = left < launch.piece ? static_cast<uint32_t>(left) : launch.piece;
        found.offset += index * launch.axis[k].stride;
        go(k, index);
        rest = above;
    }
    return found;
}

template <class Output>
__global__ void __launch_bounds__(THREADS, 4)
    philox_box(const rg_box_launch launch, const rg_philox_grid grid) {
    uint64_t path = launch.path;
    uint64_t point = launch.point;
    const piece mine = find_piece(launch, [&](uint32_t k, uint32_t index) {
        path += index * launch.axis[k].paths;
        point += index * launch.axis[k].points;
    });
    const rg_philox_place place = rg_philox_locate(&grid, path, point);
    rg_philox_block draws = rg_philox(&grid.keys, place.substream, place.block);
    if (place.phase != 0)
        draws = rg_philox_straddle(draws, rg_philox(&grid.keys, place.substream, place.block + 1),
                                   place.phase);
    auto *values = static_cast<typename Output::type *>(launch.corner) + mine.offset;
#pragma unroll
    for (size_t k = 0; k < RG_PHILOX_PIECE_DRAWS / Output::draws; k++)
        if (k < mine.count)
            values[k * launch.stride] = Output::of(launch.mapping, &draws.word[k * Output::draws]);
}

template <class Output>
__global__ void __launch_bounds__(THREADS, 4)
    mrg_box(const rg_box_launch launch, const rg_mrg_box_jumps jumps) {
    rg_mrg_state state = jumps.corner;
    const piece mine = find_piece(launch, [&](uint32_t k, uint32_t index) {
        state = rg_mrg_skip_times(state, jumps.powers + jumps.first_power[k], index);
    });
    auto *value = static_cast<typename Output::type *>(launch.corner) + mine.offset;
#pragma unroll 1
    for (uint32_t k = 0; k < mine.count; k++, value += launch.stride) {
        uint32_t draws[Output::draws];
        for (uint32_t &draw : draws)
            draw = rg_mrg_draw(&state);
        *value = Output::of(launch.mapping, draws);
    }
}

template <class Value>
__global__ void __launch_bounds__(THREADS)
    copy_box(const rg_box_launch launch, const void *stored) {
    uint64_t index = 0;
    const piece mine =
        find_piece(launch, [&](uint32_t k, uint32_t at) { index += at * launch.axis[k].step; });
    if (mine.count > 0)
        static_cast<Value *>(launch.corner)[mine.offset] =
            static_cast<const Value *>(stored)[index];
}

template <class Kernel>
cudaError_t launch_box(Kernel *kernel, rg_box_launch *launch, void *more, cudaStream_t stream) {
    void *arguments[] = {launch, more};
    return rg_launch(kernel, dim3((launch->threads + THREADS - 1) / THREADS), dim3(THREADS),
                     arguments, stream);
}

} // namespace

cudaError_t rg_philox_launch_box(rg_box_launch *launch, const rg_philox_grid *grid,
                                 cudaStream_t stream) {
    rg_philox_grid copy = *grid;
    return rg_for_any_kind(launch->mapping.transform, [&](auto output) {
        return launch_box(philox_box<decltype(output)>, launch, &copy, stream);
    });
}

cudaError_t rg_mrg_launch_box(rg_box_launch *launch, rg_mrg_box_jumps *jumps, cudaStream_t stream) {
    return rg_for_any_kind(launch->mapping.transform, [&](auto output) {
        return launch_box(mrg_box<decltype(output)>, launch, jumps, stream);
    });
}

cudaError_t rg_launch_box_copy(rg_box_launch *launch, size_t value_bytes, const void *stored,
                               cudaStream_t stream) {
    return launch_box(value_bytes == sizeof(uint32_t) ? copy_box<uint32_t> : copy_box<uint64_t>,
                      launch, static_cast<void *>(&stored), stream);
}
