#include "cuda/philox_kernels.h"

#include "cuda/shared_tables.cuh"

namespace {

// An item is one path's part of a segment. `index` counts from the start of the range, so an index
// before the range has wrapped to a large number. One comparison with the count therefore checks
// both ends.
struct item {
    rg_philox_place place;
    uint32_t index, rows;
};

__device__ __forceinline__ item item_of(const rg_philox_launch &launch, uint32_t segment,
                                        uint32_t thread) {
    const auto nt = static_cast<uint32_t>(launch.grid.nt);
    const uint32_t rows = launch.rows;
    segment += launch.first_segment;
    const uint32_t block = rg_quotient(segment, launch.segments_per_block);
    const uint64_t point = uint64_t{segment - block * launch.segments_per_block.d} * rows +
                           (block == 0 ? launch.points_cut : 0);
    const uint32_t row =
        block * static_cast<uint32_t>(launch.grid.np) + static_cast<uint32_t>(point);
    const uint64_t left = launch.grid.np - point;
    return {rg_philox_locate(&launch.grid, block * nt + thread, point),
            launch.origin + row * nt + thread, left < rows ? static_cast<uint32_t>(left) : rows};
}

// Calls use(row, draws) for each of the item's values.
template <unsigned Draws, class Use>
__device__ __forceinline__ void walk(const rg_philox_keys &keys, item at, Use use) {
    constexpr uint32_t ROWS = 4 / Draws;
    uint32_t row = 0;
    rg_philox_block held = {};
    if (at.place.phase != 0) {
        held = rg_philox(&keys, at.place.substream, at.place.block++);
    } else { // The usual item starts at word 0, and needs no test for each value.
#pragma unroll 1
        for (; row + ROWS <= at.rows; row += ROWS) {
            const rg_philox_block draws = rg_philox(&keys, at.place.substream, at.place.block++);
#pragma unroll
            for (uint32_t k = 0; k < ROWS; k++)
                use(row + k, &draws.word[size_t{k} * Draws]);
        }
    }
#pragma unroll 1
    for (; row < at.rows; row += ROWS) {
        rg_philox_block draws = rg_philox(&keys, at.place.substream, at.place.block++);
        if (at.place.phase != 0) {
            const rg_philox_block earlier = held;
            held = draws;
            draws = rg_philox_straddle(earlier, draws, at.place.phase);
        }
#pragma unroll
        for (uint32_t k = 0; k < ROWS; k++)
            if (row + k < at.rows)
                use(row + k, &draws.word[size_t{k} * Draws]);
    }
}

template <class Vector>
__device__ __forceinline__ void store(const rg_philox_launch &launch, uint32_t index,
                                      const Vector &made) {
    rg_store_within(launch.values, launch.count, launch.whole_vectors_below, index, made);
}

#define FOR_EACH_ITEM(number)                                                                      \
    for (uint32_t number = blockIdx.x * RG_PHILOX_THREADS + threadIdx.x; (number) < launch.items;  \
         (number) += gridDim.x * RG_PHILOX_THREADS)

// The thread blocks for each multiprocessor. On newer GPUs, the float64 normals of sequence version
// 1 would spill registers if two had to fit.
template <class Output> constexpr int COLUMN_BLOCKS = 2;
#if __CUDA_ARCH__ >= 1000
template <> constexpr int COLUMN_BLOCKS<rg_direct<rg_output<RANDGRID_NORMAL, RG_FLOAT64>>> = 1;
template <> constexpr int COLUMN_BLOCKS<rg_direct<rg_output<RANDGRID_NORMAL, RG_FLOAT64_PAIR>>> = 1;
#endif

template <class Output>
__global__ void __launch_bounds__(RG_PHILOX_THREADS, COLUMN_BLOCKS<Output>)
    columns(const rg_philox_launch launch) {
    const Output output(launch.mapping.table);
    const rg_mapping mapping = rg_with_word_range(launch.mapping);
    auto *values = static_cast<typename Output::type *>(launch.values);
    const uint32_t nt = launch.items_per_segment.d;
    FOR_EACH_ITEM(number) {
        const uint32_t segment = rg_quotient(number, launch.items_per_segment);
        const item at = item_of(launch, segment, number - segment * nt);
        walk<Output::draws>(launch.grid.keys, at, [&](uint32_t row, const uint32_t *draws) {
            const typename Output::type value = output.of(mapping, draws);
            if (at.index + row * nt < launch.count)
                values[at.index + row * nt] = value;
        });
    }
}

template <class Output>
__global__ void __launch_bounds__(RG_PHILOX_STAGING_THREADS, 4)
    staged(const rg_philox_launch launch) {
    constexpr uint32_t DRAWS = Output::draws, VECTOR_DRAWS = RG_WIDTH<Output> * DRAWS;
    typedef rg_vector<uint32_t, VECTOR_DRAWS> draws_of_vector;
    __shared__ draws_of_vector
        staging[RG_PHILOX_STAGING_THREADS * RG_PHILOX_STAGED_DRAWS / VECTOR_DRAWS + 1];
    const Output output(launch.mapping.table);
    const rg_mapping mapping = rg_with_word_range(launch.mapping);
    auto *values = static_cast<typename Output::type *>(launch.values);
    const uint32_t nt = launch.items_per_segment.d;
    const uint32_t segments =
        rg_quotient(RG_PHILOX_STAGING_THREADS, launch.items_per_segment); // in a panel
    const uint32_t segment = rg_quotient(threadIdx.x, launch.items_per_segment);
    for (uint32_t first = blockIdx.x * segments; first * nt < launch.items;
         first += gridDim.x * segments) {
        // The panel is staged as if it began with the aligned vector that holds its first value.
        const uint32_t start = item_of(launch, first, 0).index;
        const uint32_t size = item_of(launch, first + segments, 0).index - start;
        const uint32_t lead =
            (static_cast<uint32_t>(reinterpret_cast<uintptr_t>(values) / sizeof *values) + start) %
            RG_WIDTH<Output>;
        if (segment < segments) {
            const item at = item_of(launch, first + segment, threadIdx.x - segment * nt);
            uint32_t *slot =
                reinterpret_cast<uint32_t *>(staging) + size_t{at.index - start + lead} * DRAWS;
            walk<DRAWS>(launch.grid.keys, at, [&](uint32_t, const uint32_t *draws) {
                for (uint32_t k = 0; k < DRAWS; k++)
                    slot[k] = draws[k];
                slot += size_t{nt} * DRAWS;
            });
        }
        __syncthreads();
        for (uint32_t number = threadIdx.x; number * RG_WIDTH<Output> < lead + size;
             number += RG_PHILOX_STAGING_THREADS) {
            const draws_of_vector draws = staging[number];
            rg_widest<Output> made;
#pragma unroll
            for (size_t k = 0; k < RG_WIDTH<Output>; k++)
                made.of[k] = output.of(mapping, &draws.of[k * DRAWS]);
            const uint32_t within = number * RG_WIDTH<Output> - lead;
            if (within < size && within + RG_WIDTH<Output> <= size) {
                store(launch, start + within, made);
                continue;
            }
#pragma unroll
            for (uint32_t k = 0; k < RG_WIDTH<Output>; k++)
                if (within + k < size && start + within + k < launch.count)
                    values[start + within + k] = made.of[k];
        }
        __syncthreads();
    }
}

// The thread blocks for each multiprocessor. Some kernels would spill registers if two had to fit.
template <class Output> constexpr int ROW_BLOCKS = Output::reads_global_table ? 1 : 2;
#if __CUDA_ARCH__ >= 1200
template <unsigned DRAWS> constexpr int ROW_BLOCKS<rg_shared_guide<uint32_t, DRAWS>> = 1;
#endif

// The speed of this kernel is set by Philox's multiplications. An item's counters differ only in
// the low words of the block and of the substream. So the compiler can share the products of the
// first two rounds among the item's paths and rows.
template <class Output>
__global__ void __launch_bounds__(RG_PHILOX_THREADS, ROW_BLOCKS<Output>)
    row_vectors(const rg_philox_launch launch) {
    constexpr uint32_t ROWS = 4 / Output::draws;
    const Output output(launch.mapping.table);
    const rg_mapping mapping = rg_with_word_range(launch.mapping);
    const uint32_t per_row = launch.items_per_segment.d;
    const uint32_t nt = per_row * RG_WIDTH<Output>;
    FOR_EACH_ITEM(number) {
        const uint32_t segment = rg_quotient(number, launch.items_per_segment);
        item at = item_of(launch, segment, (number - segment * per_row) * RG_WIDTH<Output>);
        auto block = static_cast<uint32_t>(at.place.block);
        const auto make_rows = [&](auto use) {
            rg_philox_block draws[RG_WIDTH<Output>];
#pragma unroll
            for (uint32_t path = 0; path < RG_WIDTH<Output>; path++)
                draws[path] = rg_philox(&launch.grid.keys, at.place.substream | path, block);
#pragma unroll
            for (uint32_t k = 0; k < ROWS; k++) {
                rg_widest<Output> made;
#pragma unroll
                for (uint32_t path = 0; path < RG_WIDTH<Output>; path++)
                    made.of[path] =
                        output.of(mapping, &draws[path].word[size_t{k} * Output::draws]);
                use(k, made);
            }
            block++;
        };
        uint32_t row = 0;
        if (at.index < launch.count && at.index + (at.rows - 1) * nt < launch.whole_vectors_below) {
            auto *to = reinterpret_cast<rg_widest<Output> *>(
                static_cast<typename Output::type *>(launch.values) + at.index);
#pragma unroll 1
            for (; row + ROWS <= at.rows; row += ROWS)
                make_rows([&](uint32_t, const rg_widest<Output> &made) {
                    *to = made;
                    to += per_row;
                });
        }
#pragma unroll 1
        for (; row < at.rows; row += ROWS)
            make_rows([&](uint32_t k, const rg_widest<Output> &made) {
                if (row + k < at.rows)
                    store(launch, at.index + (row + k) * nt, made);
            });
    }
}

// When a Philox block gives four float64 values, two threads make the same block and each keeps
// half. That is quicker than passing it between them, or than leaving gaps in each store.
template <class Output>
__global__ void __launch_bounds__(RG_PHILOX_THREADS, 2)
    path_vectors(const rg_philox_launch launch) {
    constexpr uint32_t SHARERS = RG_WIDTH<Output> * Output::draws == 2 ? 2 : 1;
    const Output output(launch.mapping.table);
    const rg_mapping mapping = rg_with_word_range(launch.mapping);
    const rg_philox_grid &grid = launch.grid;
    const uint32_t origin = item_of(launch, 0, 0).index;
    // With nt = 1, the dataset's next block is always the next substream.
    const rg_philox_place starts[2] = {rg_philox_locate(&grid, 0, launch.points_cut),
                                       rg_philox_locate(&grid, 0, 0)};
#pragma unroll 2
    FOR_EACH_ITEM(number) {
        const uint32_t path = rg_quotient(launch.first_segment + number, launch.segments_per_block);
        const rg_philox_place start = path == 0 ? starts[0] : starts[1];
        const uint32_t part = launch.first_segment + number - path * launch.segments_per_block.d +
                              (SHARERS == 2 ? start.phase / 2 : 0);
        rg_philox_block draws =
            rg_philox(&grid.keys, grid.first_substream + path, start.block + part / SHARERS);
        if (part % SHARERS != 0) {
            draws.word[0] = draws.word[2];
            draws.word[1] = draws.word[3];
        }
        rg_widest<Output> made;
#pragma unroll
        for (size_t k = 0; k < RG_WIDTH<Output>; k++)
            made.of[k] = output.of(mapping, &draws.word[k * Output::draws]);
        store(launch, origin + number * RG_WIDTH<Output>, made);
    }
}

template <class Output>
__device__ __forceinline__ void make_firsts(const rg_philox_launch &launch, const Output &output,
                                            uint32_t phase) {
    const rg_mapping mapping = rg_with_word_range(launch.mapping);
    auto *values = static_cast<typename Output::type *>(launch.values);
#pragma unroll 4
    FOR_EACH_ITEM(number) {
        const uint64_t first = launch.grid.first_substream;
        const rg_philox_block block = rg_philox(
            &launch.grid.keys, first >> 32 << 32 | (static_cast<uint32_t>(first) + number),
            launch.grid.first_block);
        const rg_philox_block draws =
            rg_philox_straddle(block, block, Output::draws == 2 ? phase & 2 : phase);
        values[number] = output.of(mapping, draws.word);
    }
}

// The kernel for np = 1, whose value lies within one Philox block. A value that starts at word 0
// has a loop of its own, from which the compiler leaves out the products that only the other words
// need.
template <class Output>
__global__ void __launch_bounds__(RG_PHILOX_THREADS, 2) firsts(const rg_philox_launch launch) {
    const Output output(launch.mapping.table);
    if (launch.grid.phase == 0)
        make_firsts(launch, output, 0);
    else
        make_firsts(launch, output, launch.grid.phase);
}

typedef rg_kernel<rg_philox_launch> kernel;

// The kernel with panels has less shared memory to spare, so it takes a smaller table or none.
template <class Output> struct beside_panels : rg_tag<Output> {};
template <> struct beside_panels<rg_shared_float32<6>> : rg_tag<rg_shared_float32<0>> {};
template <>
struct beside_panels<rg_shared_float64> : rg_tag<rg_direct<rg_output<RG_TABLE_KIND, RG_FLOAT64>>> {
};
template <>
struct beside_panels<rg_shared_pairs>
    : rg_tag<rg_direct<rg_output<RG_TABLE_KIND, RG_FLOAT64_PAIR>>> {};

// The kernels that are bound by Philox's products have no use for copies of a float32 table's rows.
template <class Output> struct beside_products : rg_tag<Output> {};
template <> struct beside_products<rg_shared_float32<6>> : rg_tag<rg_shared_float32<0>> {};

template <class Output> kernel kernel_of(rg_philox_method method) {
    typedef typename beside_panels<Output>::type Stager;
    typedef typename beside_products<Output>::type Rest;
    // A vector of 32-bit values that take two draws each needs two Philox blocks, which
    // path_vectors() does not make.
    kernel along_paths = {};
    if constexpr (RG_WIDTH<Rest> * Rest::draws <= 4)
        along_paths = {path_vectors<Rest>, Rest::SHARED_BYTES};
    const kernel kernels[] = {{columns<Output>, Output::SHARED_BYTES},
                              {staged<Stager>, Stager::SHARED_BYTES},
                              {row_vectors<Output>, Output::SHARED_BYTES},
                              along_paths,
                              {firsts<Rest>, Rest::SHARED_BYTES}};
    return kernels[method];
}

// Sequence version 1 is bound by its formulas, so it gets only the two kernels that suit any shape.
template <uint32_t Kind> kernel version_1_kernel(const rg_philox_launch &launch) {
    return rg_for_precision<Kind>(launch.mapping.transform, [&](auto output) {
        typedef rg_direct<decltype(output)> Output;
        return kernel{launch.method == RG_PHILOX_STAGED ? staged<Output> : columns<Output>};
    });
}

kernel kernel_for(const rg_philox_launch &launch) {
    if (launch.mapping.transform.kind == RANDGRID_NORMAL)
        return version_1_kernel<RANDGRID_NORMAL>(launch);
    if (launch.mapping.transform.kind == RANDGRID_EXPONENTIAL)
        return version_1_kernel<RANDGRID_EXPONENTIAL>(launch);
    const kernel shared =
        rg_for_shared_output<rg_shared_float32<6>, rg_shared_float64, rg_shared_pairs,
                             rg_shared_guide<uint32_t, 1>, rg_shared_guide<uint64_t, 1>,
                             rg_shared_guide<uint32_t, 2>, rg_shared_guide<uint64_t, 2>>(
            launch.mapping, launch.table_room,
            [&](auto tag) { return kernel_of<typename decltype(tag)::type>(launch.method); });
    if (shared.function)
        return shared;
    return rg_for_version_2_output(launch.mapping.transform, [&](auto output) {
        return kernel_of<rg_direct<decltype(output)>>(launch.method);
    });
}

} // namespace

size_t rg_philox_table_bytes(const rg_philox_launch *launch) {
    return kernel_for(*launch).shared_bytes;
}

cudaError_t rg_philox_launch_kernel(rg_philox_launch *launch, unsigned blocks,
                                    cudaStream_t stream) {
    void *arguments[] = {launch};
    return rg_launch(kernel_for(*launch), dim3(blocks), dim3(rg_philox_threads(launch->method)),
                     arguments, stream);
}
