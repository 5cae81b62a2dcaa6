#include "cuda/mrg_kernels.h"

#include "cuda/shared_tables.cuh"

namespace {

// Writing the range of the draws as constants lets the compiler fold it into the instructions.
__device__ __forceinline__ rg_mapping mapping_of(const rg_mrg_launch &launch) {
    rg_mapping mapping = launch.mapping;
    const rg_draw_range range = RG_MRG_RANGE;
    mapping.transform.range = range;
    return mapping;
}

// The speed of MRG32k3a is set by the integer multiplier. GPUs that are made for float64 have as
// many units for that, which would stand idle, so there the second component is stepped in doubles.
// On the others that would be far slower.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr bool HAS_QUICK_DOUBLES = true;
#else
constexpr bool HAS_QUICK_DOUBLES = false;
#endif

// Gives the draws that follow a state.
class drawer {
    rg_mrg_state state;
    double second[3];

  public:
    __device__ __forceinline__ explicit drawer(const rg_mrg_state &start) : state(start) {
        for (size_t k = 0; k < 3; k++)
            second[k] = rg_sub(start.second[k], (RG_MRG_M2 - 1.0) / 2);
    }

    __device__ __forceinline__ uint32_t next() {
        if (!HAS_QUICK_DOUBLES)
            return rg_mrg_draw(&state);
        const double newest = rg_mrg_next_centred_second(second[0], second[2]);
        second[0] = second[1];
        second[1] = second[2];
        second[2] = newest;
        return rg_mrg_combine(rg_mrg_step_first(&state),
                              static_cast<uint32_t>(rg_bits(rg_mrg_uncentred(newest, RG_MRG_M2))));
    }
};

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
    if (launch.rounds > 1)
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

// A table in shared memory needs many threads to repay its copy.
template <class Output> constexpr uint32_t DIRECT_THREADS = Output::SHARED_BYTES > 0 ? 512 : 128;

// Each turn of the loop over rows makes six draws, after which the state's words are back in their
// registers. On compute capability 10.0, three values of two draws need more registers than a
// thread has.
#if __CUDA_ARCH__ == 1000
template <class Output> constexpr uint32_t DIRECT_ROWS_PER_TURN = Output::draws == 1 ? 6 : 1;
#else
template <class Output> constexpr uint32_t DIRECT_ROWS_PER_TURN = 6 / Output::draws;
#endif

// The kernel for wide rows. A kernel that reads a table states its blocks per multiprocessor,
// because on some GPUs the compiler's own choice (0) gives it too few registers.
template <class Output>
__global__ void __launch_bounds__(DIRECT_THREADS<Output>, Output::SHARED_BYTES > 0     ? 2
                                                          : Output::reads_global_table ? 7
                                                                                       : 0)
    direct(const rg_mrg_launch launch) {
    const Output output(launch.mapping.table);
    const uint32_t item = blockIdx.x * DIRECT_THREADS<Output> + threadIdx.x;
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
        drawer state(at.state);
#pragma unroll 1
        for (uint32_t k = 0; k < unwanted * Output::draws; k++)
            state.next();
        char *value = static_cast<char *>(launch.values) + unwanted * launch.row_bytes +
                      (index - launch.first) * sizeof(typename Output::type);
#pragma unroll(DIRECT_ROWS_PER_TURN <Output>)
        for (uint32_t row = 0; row < wanted; row++, value += launch.row_bytes) {
            uint32_t draws[Output::draws];
            for (uint32_t &draw : draws)
                draw = state.next();
            *reinterpret_cast<typename Output::type *>(value) =
                output.of(mapping_of(launch), draws);
        }
    }
}

// In the kernel for runs, each thread has one of these in shared memory. Its size is an odd number
// of vectors, so that the threads of a warp write to different banks.
template <class Output> struct run {
    static constexpr uint32_t VECTORS = RG_MRG_RUN_BYTES / sizeof(rg_widest<Output>);
    static constexpr uint32_t VALUES = VECTORS * RG_WIDTH<Output>;
    rg_widest<Output> vectors[VECTORS];
    struct alignas(16) {
        uint64_t offset; // among the launch's values, from which the thread's runs go end to end
        uint32_t count;
    } wanted;
};

// With the table of resolution 53, a multiprocessor has room for only one thread block.
template <class Output>
constexpr uint32_t RUN_THREADS = Output::SHARED_BYTES > 48 << 10 ? 1024 : 512;

template <class Output>
__device__ __forceinline__ typename Output::type next_value(const rg_mrg_launch &launch,
                                                            const Output &output, drawer &state) {
    uint32_t draws[Output::draws];
    for (uint32_t &draw : draws)
        draw = state.next();
    return output.of(mapping_of(launch), draws);
}

// Stores the runs of a warp's threads, which start `done` values into their segments. Four adjacent
// threads store each run. The next four take a run that lies in the other half of the banks.
template <class Output>
__device__ __forceinline__ void store_runs(typename Output::type *values,
                                           const run<Output> *of_warp, uint32_t done) {
    static_assert(run<Output>::VECTORS == 4);
    const uint32_t lane = threadIdx.x % 32;
    const uint32_t first = done + lane % 4 * RG_WIDTH<Output>;
#pragma unroll
    for (uint32_t eight = 0; eight < 32; eight += 8) {
        const run<Output> &other = of_warp[eight + lane / 8 + (lane & 4)];
        const auto wanted = other.wanted;
        const rg_widest<Output> made = other.vectors[lane % 4];
        if (first + RG_WIDTH<Output> <= wanted.count)
            *reinterpret_cast<rg_widest<Output> *>(values + wanted.offset + first) = made;
        else
            for (uint32_t k = 0; k + 1 < RG_WIDTH<Output>; k++)
                if (first + k < wanted.count)
                    values[wanted.offset + first + k] = made.of[k];
    }
}

// The kernel for nt = 1, where each thread's segment is contiguous. A thread stores its first few
// values itself, up to a border between the memory's 32-byte sectors. After that its runs fill
// whole sectors.
template <class Output>
__global__ void __launch_bounds__(RUN_THREADS<Output>, 1024 / RUN_THREADS<Output>)
    runs(const rg_mrg_launch launch) {
    const Output output(launch.mapping.table);
    auto *all = reinterpret_cast<run<Output> *>(rg_dynamic_shared_memory() + Output::SHARED_BYTES);
    run<Output> &mine = all[threadIdx.x];
    auto *values = static_cast<typename Output::type *>(launch.values);
    const uint32_t segment = blockIdx.x * RUN_THREADS<Output> + threadIdx.x;
    // A thread with nothing to make still helps its warp to store.
    const bool has_segments = segment < launch.segments_at_once;
    walker at = seek(launch, has_segments ? segment : 0, 0);
    for (uint64_t round = 0; round < launch.rounds; round++, walk_on(launch, at)) {
        const uint32_t rows = has_segments ? at_most(launch.np - at.place.point, launch.rows) : 0;
        const uint32_t unwanted = count_below(launch.first, at.place.row, 1, rows);
        uint32_t count = count_below(launch.end, at.place.row, 1, rows) - unwanted;
        uint64_t offset = count > 0 ? at.place.row + unwanted - launch.first : 0;
        drawer state(at.state);
#pragma unroll 1
        for (uint32_t k = 0; k < unwanted * Output::draws; k++)
            state.next();
#pragma unroll 1
        for (; count > 0 && reinterpret_cast<uintptr_t>(values + offset) % 32 != 0; count--)
            values[offset++] = next_value(launch, output, state);
        mine.wanted = {offset, count};
#pragma unroll 1
        for (uint32_t done = 0; done < launch.rows; done += run<Output>::VALUES) {
#pragma unroll(Output::reads_global_table ? 1 : 4)
            for (uint32_t v = 0; v < run<Output>::VECTORS; v++) {
                rg_widest<Output> made;
#pragma unroll
                for (uint32_t k = 0; k < RG_WIDTH<Output>; k++)
                    made.of[k] = next_value(launch, output, state);
                mine.vectors[v] = made;
            }
            __syncwarp();
            store_runs(values, all + threadIdx.x / 32 * 32, done);
            __syncwarp();
        }
    }
}

// Shared memory holds the first draws of a panel's values. At resolution 53 their second draws lie
// this many words further on.
constexpr size_t PLANE = size_t{RG_MRG_STAGING_THREADS} * RG_MRG_STAGED_ROWS;

// Turns a panel's draws into values and stores them. The panel holds `size` values, from value
// number `index` on.
template <class Output>
__device__ __forceinline__ void store_panel(const rg_mrg_launch &launch, const uint32_t *staging,
                                            uint64_t index, uint32_t size) {
    const uint32_t unwanted = count_below(launch.first, index, 1, size);
    const uint32_t wanted = count_below(launch.end, index, 1, size) - unwanted;
    const uint64_t stored = index + unwanted - launch.first;
    // Starting each thread here keeps a warp's stores within whole cache lines.
    const uint32_t skewed = (threadIdx.x - (uint32_t)stored) % RG_MRG_STAGING_THREADS;
    const uint32_t count = (wanted + RG_MRG_STAGING_THREADS - 1 - skewed) / RG_MRG_STAGING_THREADS;
    auto *value = static_cast<typename Output::type *>(launch.values) + stored + skewed;
    const uint32_t *slot = staging + unwanted + skewed;
// Unrolling further would spill registers on some GPUs.
#pragma unroll(Output::draws == 1 ? 4 : 2)
    for (uint32_t k = 0; k < count;
         k++, slot += RG_MRG_STAGING_THREADS, value += RG_MRG_STAGING_THREADS) {
        uint32_t draws[Output::draws];
        for (size_t plane = 0; plane < Output::draws; plane++)
            draws[plane] = slot[plane * PLANE];
        *value = Output::of(mapping_of(launch), draws);
    }
}

template <class Output>
__global__ void __launch_bounds__(RG_MRG_STAGING_THREADS, 4) staged(const rg_mrg_launch launch) {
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
            drawer state(at.state);
#pragma unroll 6
            for (uint32_t row = 0; row < rows; row++, slot += launch.nt)
                for (size_t plane = 0; plane < Output::draws; plane++)
                    slot[plane * PLANE] = state.next();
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

struct kernel : rg_kernel<rg_mrg_launch> {
    unsigned threads;
};

template <class Output> kernel direct_kernel() {
    return {{direct<Output>, Output::SHARED_BYTES}, DIRECT_THREADS<Output>};
}

template <class Output> kernel runs_kernel() {
    return {{runs<Output>, Output::SHARED_BYTES + RUN_THREADS<Output> * sizeof(run<Output>)},
            RUN_THREADS<Output>};
}

kernel kernel_for(const rg_mrg_launch &launch) {
    const rg_transform &transform = launch.mapping.transform;
    const bool by_runs = launch.method == RG_MRG_RUNS;
    if (launch.method == RG_MRG_STAGED)
        return rg_for_output(transform, [](auto output) {
            return kernel{{staged<decltype(output)>}, RG_MRG_STAGING_THREADS};
        });
    const kernel shared =
        rg_for_shared_output<rg_shared_float32<6>, rg_shared_float64, rg_shared_pairs>(
            launch.mapping, launch.table_room, [&](auto tag) {
                typedef typename decltype(tag)::type Output;
                return by_runs ? runs_kernel<Output>() : direct_kernel<Output>();
            });
    if (shared.function)
        return shared;
    if (by_runs)
        return rg_for_version_2_output(
            transform, [](auto output) { return runs_kernel<rg_direct<decltype(output)>>(); });
    return rg_for_output(transform,
                         [](auto output) { return direct_kernel<rg_direct<decltype(output)>>(); });
}

} // namespace

cudaError_t rg_mrg_block_size(const rg_mrg_launch *launch, unsigned *threads,
                              int *resident_blocks) {
    const kernel chosen = kernel_for(*launch);
    *threads = chosen.threads;
    const cudaError_t error = rg_allow_shared_memory(chosen);
    if (error != cudaSuccess)
        return error;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        resident_blocks, chosen.function, static_cast<int>(chosen.threads), chosen.shared_bytes);
}

cudaError_t rg_mrg_launch_kernel(rg_mrg_launch *launch, unsigned blocks, cudaStream_t stream) {
    const kernel chosen = kernel_for(*launch);
    void *arguments[] = {launch};
    return rg_launch(chosen, dim3(blocks), dim3(chosen.threads), arguments, stream);
}
