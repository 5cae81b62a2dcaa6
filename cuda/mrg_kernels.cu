#include "cuda/mrg_kernels.h"

#include "cuda/outputs.cuh"

namespace {

// Writing the range of the draws as constants lets the compiler fold it into the instructions.
__device__ __forceinline__ rg_mapping mapping_of(const rg_mrg_launch &launch) {
    rg_mapping mapping = launch.mapping;
    const rg_draw_range range = RG_MRG_RANGE;
    mapping.transform.range = range;
    return mapping;
}

struct walker {
    rg_mrg_place place;
    rg_mrg_state state; // the generator's state at that place
};

// Where a segment lies relative to a state that the host has computed: a number of segments from
// the launch's start or, beyond the first block, a number of blocks and segments from the next
// block's start.
struct origin {
    bool in_first_block;
    uint32_t blocks, segments;
};

__device__ __forceinline__ origin origin_of(const rg_mrg_launch &launch, uint32_t segment) {
    if (segment < launch.segments_left)
        return {true, 0, segment};
    const uint32_t beyond = segment - launch.segments_left;
    return {false, beyond / launch.segments_per_block, beyond % launch.segments_per_block};
}

__device__ __forceinline__ rg_mrg_place place_of(const rg_mrg_launch &launch, origin from) {
    const uint64_t points = (uint64_t)from.segments * launch.rows;
    if (from.in_first_block)
        return {launch.start.row + points, launch.start.point + points};
    return {launch.start.row - launch.start.point + (from.blocks + 1) * launch.np + points, points};
}

__device__ __forceinline__ walker seek(const rg_mrg_launch &launch, uint32_t segment,
                                       uint32_t thread) {
    const origin from = origin_of(launch, segment);
    rg_mrg_state state = launch.at_next_block;
    if (from.in_first_block)
        state = launch.at_start;
    state = rg_mrg_skip_times(state, launch.path_powers, from.blocks * launch.nt + thread);
    return {place_of(launch, from), rg_mrg_skip_times(state, launch.segment_powers, from.segments)};
}

// Moves a place on by a step. Returns true if the step's points carry into one more block.
__device__ __forceinline__ bool advance(const rg_mrg_launch &launch, rg_mrg_place &place,
                                        const rg_mrg_place &step) {
    place.row += step.row;
    place.point += step.point;
    if (place.point < launch.padded_np)
        return false;
    place.point -= launch.padded_np;
    place.row -= launch.padded_np - launch.np;
    return true;
}

__device__ __forceinline__ void walk_on(const rg_mrg_launch &launch, walker &at) {
    rg_mrg_jump jump = launch.grid_jump;
    if (advance(launch, at.place, launch.grid_step))
        jump = launch.grid_jump_with_carry;
    if (!launch.is_one_round)
        at.state = rg_mrg_skip(at.state, &jump);
}

__device__ __forceinline__ uint32_t at_most(uint64_t value, uint32_t limit) {
    return value < limit ? (uint32_t)value : limit;
}

// Returns how many of the `limit` indices index, index + spacing, ... are below `bound`.
__device__ __forceinline__ uint32_t count_below(uint64_t bound, uint64_t index, uint32_t spacing,
                                                uint32_t limit) {
    if (bound <= index)
        return 0;
    if (bound - index >= (uint64_t)limit * spacing)
        return limit;
    return ((uint32_t)(bound - index) + spacing - 1) / spacing;
}

// The kernel for wide rows. A kernel that reads a table states its blocks per multiprocessor,
// because on some GPUs the compiler's own choice (0) gives it too few registers.
template <class Output>
__global__ void __launch_bounds__(RG_MRG_THREADS, Output::reads_global_table ? 7 : 0)
    direct(const rg_mrg_launch launch) {
    const uint32_t item = blockIdx.x * RG_MRG_THREADS + threadIdx.x;
    const uint32_t segment = item / launch.nt;
    const uint32_t thread = item % launch.nt;
    if (segment >= launch.segments_at_once)
        return;
    for (walker at = seek(launch, segment, thread); at.place.row * launch.nt < launch.end;
         walk_on(launch, at)) {
        const uint64_t index = at.place.row * launch.nt + thread;
        const uint32_t rows = at_most(launch.np - at.place.point, launch.rows);
        const uint32_t unwanted = count_below(launch.first, index, launch.nt, rows);
        const uint32_t wanted = count_below(launch.end, index, launch.nt, rows) - unwanted;
        rg_mrg_state state = at.state;
#pragma unroll 1
        for (uint32_t k = 0; k < unwanted * Output::draws; k++)
            rg_mrg_draw(&state);
        char *value = static_cast<char *>(launch.values) + unwanted * launch.row_bytes +
                      (index - launch.first) * sizeof(typename Output::type);
#pragma unroll 6
        for (uint32_t row = 0; row < wanted; row++, value += launch.row_bytes) {
            uint32_t draws[Output::draws];
            for (uint32_t &draw : draws)
                draw = rg_mrg_draw(&state);
            *reinterpret_cast<typename Output::type *>(value) =
                Output::of(mapping_of(launch), draws);
        }
    }
}

// Shared memory holds the first draws of a panel's values. At resolution 53 their second draws lie
// this many words further on.
constexpr size_t PLANE = size_t{RG_MRG_THREADS} * RG_MRG_STAGED_ROWS;

// Turns a panel's draws into values and stores them. The panel holds `size` values, from value
// number `index` on.
template <class Output>
__device__ __forceinline__ void store_panel(const rg_mrg_launch &launch, const uint32_t *staging,
                                            uint64_t index, uint32_t size) {
    const uint32_t unwanted = count_below(launch.first, index, 1, size);
    const uint32_t wanted = count_below(launch.end, index, 1, size) - unwanted;
    const uint64_t stored = index + unwanted - launch.first;
    // Starting each thread here keeps a warp's stores within whole cache lines.
    const uint32_t skewed = (threadIdx.x - (uint32_t)stored) % RG_MRG_THREADS;
    const uint32_t count = (wanted + RG_MRG_THREADS - 1 - skewed) / RG_MRG_THREADS;
    auto *value = static_cast<typename Output::type *>(launch.values) + stored + skewed;
    const uint32_t *slot = staging + unwanted + skewed;
// Unrolling further would spill registers on some GPUs.
#pragma unroll(Output::draws == 1 ? 8 : 2)
    for (uint32_t k = 0; k < count; k++, slot += RG_MRG_THREADS, value += RG_MRG_THREADS) {
        uint32_t draws[Output::draws];
        for (size_t plane = 0; plane < Output::draws; plane++)
            draws[plane] = slot[plane * PLANE];
        *value = Output::of(mapping_of(launch), draws);
    }
}

template <class Output>
__global__ void __launch_bounds__(RG_MRG_THREADS, 4) staged(const rg_mrg_launch launch) {
    __shared__ uint32_t staging[Output::draws * PLANE];
    const uint32_t first_segment = blockIdx.x * launch.segments_per_panel;
    const uint32_t segment = threadIdx.x / launch.nt;
    const uint32_t thread = threadIdx.x % launch.nt;
    walker at = seek(launch, first_segment + segment, thread);
    for (rg_mrg_place panel = place_of(launch, origin_of(launch, first_segment));
         panel.row * launch.nt < launch.end; advance(launch, panel, launch.grid_step)) {
        if (segment < launch.segments_per_panel) {
            const uint32_t rows = at_most(launch.np - at.place.point, launch.rows);
            uint32_t *slot = staging + (uint32_t)(at.place.row - panel.row) * launch.nt + thread;
            rg_mrg_state state = at.state;
#pragma unroll 6
            for (uint32_t row = 0; row < rows; row++, slot += launch.nt)
                for (size_t plane = 0; plane < Output::draws; plane++)
                    slot[plane * PLANE] = rg_mrg_draw(&state);
            walk_on(launch, at);
        }
        __syncthreads();
        rg_mrg_place next = panel;
        advance(launch, next, launch.panel_step);
        store_panel<Output>(launch, staging, panel.row * launch.nt,
                            (uint32_t)(next.row - panel.row) * launch.nt);
        __syncthreads();
    }
}

auto kernel_for(const rg_transform &transform, bool is_staged) {
    return rg_for_output(transform, [=](auto output) {
        void (*const kernels[2])(rg_mrg_launch) = {direct<decltype(output)>,
                                                   staged<decltype(output)>};
        return kernels[is_staged];
    });
}

} // namespace

cudaError_t rg_mrg_resident_blocks(const rg_transform *transform, bool staged, int *blocks) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel_for(*transform, staged),
                                                         RG_MRG_THREADS, 0);
}

cudaError_t rg_mrg_launch_kernel(rg_mrg_launch *launch, bool staged, unsigned blocks,
                                 cudaStream_t stream) {
    void *arguments[] = {launch};
    return rg_launch(kernel_for(launch->mapping.transform, staged), dim3(blocks),
                     dim3(RG_MRG_THREADS), arguments, stream);
}
