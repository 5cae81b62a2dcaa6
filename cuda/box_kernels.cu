#include "cuda/box_kernels.h"

#include "cuda/outputs.cuh"
#include "maths/sobol.h"

namespace {

constexpr uint32_t THREADS = 128;

struct piece {
    uint64_t offset; // in the array
    uint32_t count;  // 0 for a thread that has no piece
};

// Finds the thread's piece of the box, and calls go(axis, index) with its index on each axis. On
// the axis of a list, that is the path's id.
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
        const bool is_listed = launch.ids && k == 1;
        const uint64_t steps = is_listed ? launch.ids[index] : index;
        if (is_listed && steps >= launch.paths)
            return {0, 0};
        go(k, steps);
        rest = above;
    }
    return found;
}

// Makes and stores each thread's piece. next() returns the thread's next four draws. The values go
// through shared memory a chunk at a time, so that adjacent threads store adjacent values.
template <class Output, class Next>
__device__ __forceinline__ void make_pieces(const rg_box_launch &launch, piece mine, Next next) {
    __shared__ typename Output::type chunks[THREADS][RG_BOX_CHUNK + 1];
    __shared__ piece pieces[THREADS];
    const uint32_t chunk_bits = launch.piece >= RG_BOX_CHUNK ? 4 : launch.piece >= 8 ? 3 : 2;
    const uint32_t chunk = 1U << chunk_bits;
    pieces[threadIdx.x] = mine;
    for (uint32_t done = 0; done < launch.piece; done += chunk) {
#pragma unroll 1
        for (uint32_t k = 0; k < chunk && done + k < mine.count; k += 4 / Output::draws) {
            const rg_philox_block draws = next();
#pragma unroll
            for (size_t j = 0; j < 4 / Output::draws; j++)
                chunks[threadIdx.x][k + j] =
                    Output::of(launch.mapping, &draws.word[j * Output::draws]);
        }
        __syncthreads();
        const uint32_t k = threadIdx.x % chunk;
        auto *values =
            static_cast<typename Output::type *>(launch.corner) + (done + k) * launch.stride;
#pragma unroll 4
        for (uint32_t owner = threadIdx.x >> chunk_bits; owner < THREADS;
             owner += THREADS >> chunk_bits)
            if (done + k < pieces[owner].count)
                values[pieces[owner].offset] = chunks[owner][k];
        __syncthreads();
    }
}

__device__ __forceinline__ piece find_place(const rg_box_launch &launch, uint64_t &path,
                                            uint64_t &point) {
    path = launch.path;
    point = launch.point;
    return find_piece(launch, [&](uint32_t k, uint64_t index) {
        path += index * launch.axis[k].paths;
        point += index * launch.axis[k].points;
    });
}

template <class Output>
__global__ void __launch_bounds__(THREADS, 4)
    philox_box(const rg_box_launch launch, const rg_philox_grid grid) {
    uint64_t path = 0;
    uint64_t point = 0;
    const piece mine = find_place(launch, path, point);
    rg_philox_place place = rg_philox_locate(&grid, path, point);
    rg_philox_block held = {};
    if (place.phase != 0)
        held = rg_philox(&grid.keys, place.substream, place.block++);
    make_pieces<Output>(launch, mine, [&] {
        const rg_philox_block earlier = held;
        held = rg_philox(&grid.keys, place.substream, place.block++);
        return place.phase != 0 ? rg_philox_straddle(earlier, held, place.phase) : held;
    });
}

template <class Output>
__global__ void __launch_bounds__(THREADS, 4)
    mrg_box(const rg_box_launch launch, const rg_mrg_box_jumps jumps) {
    rg_mrg_state state = jumps.corner;
    const piece mine = find_piece(launch, [&](uint32_t k, uint64_t index) {
        state = rg_mrg_skip_times(state, jumps.powers + jumps.first_power[k], index);
    });
    make_pieces<Output>(launch, mine, [&] {
        rg_philox_block draws = {};
        for (uint32_t &draw : draws.word)
            draw = rg_mrg_draw(&state);
        return draws;
    });
}

template <class Output>
__global__ void __launch_bounds__(THREADS, 4)
    sobol_box(const rg_box_launch launch, const rg_sobol_source source) {
    uint64_t path = 0;
    uint64_t point = 0;
    const piece mine = find_place(launch, path, point);
    const uint32_t code = rg_sobol_code(&source.grid, static_cast<uint32_t>(path));
    const size_t pitch = source.grid.pitch;
    const uint32_t *table = source.table + point;
    make_pieces<Output>(launch, mine, [&] {
        rg_philox_block draws = {};
        for (uint32_t bits = code; bits != 0; bits &= bits - 1)
            for (size_t k = 0; k < 4; k++)
                draws.word[k] ^= table[rg_lowest_bit(bits) * pitch + k];
        for (size_t k = 0; k < 4; k++)
            draws.word[k] = rg_sobol_word(source.grid.is_scrambled, draws.word[k],
                                          table[RG_SOBOL_ADDENDS * pitch + k],
                                          table[RG_SOBOL_FACTORS * pitch + k]);
        table += 4;
        return draws;
    });
}

template <class Value>
__global__ void __launch_bounds__(THREADS)
    copy_box(const rg_box_launch launch, const void *stored) {
    uint64_t index = 0;
    const piece mine =
        find_piece(launch, [&](uint32_t k, uint64_t at) { index += at * launch.axis[k].step; });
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

cudaError_t rg_sobol_launch_box(rg_box_launch *launch, rg_sobol_source source,
                                cudaStream_t stream) {
    return rg_for_any_kind(launch->mapping.transform, [&](auto output) {
        if constexpr (decltype(output)::draws == 1)
            return launch_box(sobol_box<decltype(output)>, launch, &source, stream);
        else
            return cudaErrorInvalidValue;
    });
}

cudaError_t rg_launch_box_copy(rg_box_launch *launch, size_t value_bytes, const void *stored,
                               cudaStream_t stream) {
    return launch_box(value_bytes == sizeof(uint32_t) ? copy_box<uint32_t> : copy_box<uint64_t>,
                      launch, static_cast<void *>(&stored), stream);
}
