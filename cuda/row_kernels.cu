#include "cuda/row_launch.h"

#include "cuda/row_tile.cuh"
#include "cuda/shared_tables.cuh"
#include "cuda/sobol_columns.cuh"

namespace {

// A source gives the draws of one thread's column. Its make() calls use(path, draws) for each of
// the thread's paths in a tile. That `path` is counted within the tile, and `first_path` from tile
// 0.

// A column is one Philox block. The compiler keeps the products that depend only on the block's
// number.
struct philox_source {
    const rg_rows_launch &launch;
    uint32_t row, column;

    template <class Use> __device__ __forceinline__ void make(uint32_t first_path, Use use) const {
        const uint64_t block =
            launch.first_block >> 32 << 32 | (static_cast<uint32_t>(launch.first_block) + column);
        const uint64_t step = uint64_t{RG_PHILOX_M1} * launch.team_rows;
        uint64_t product = uint64_t{RG_PHILOX_M1} *
                           (static_cast<uint32_t>(launch.first_substream) + first_path + row);
#pragma unroll
        for (uint32_t k = 0; k < RG_PATHS_PER_THREAD; k++, product += step) {
            // The product stands in for the substream's low word, which Philox uses for nothing
            // else.
            const rg_philox_block draws =
                rg_philox_with_product(&launch.keys, launch.first_substream, block, product);
            use(row + k * launch.team_rows, draws.word);
        }
    }
};

// A column is `Width` dimensions, and a thread takes four adjacent paths. Shuffled or not, those
// are the four points of an aligned run. Their Gray codes differ only in the two lowest bits, and
// always in bit 0 within each pair and in bit 1 between the pairs. So only the first path needs
// columns from memory. It needs few, since the same thread's paths in the tile before are near it.
template <size_t Width> struct sobol_source {
    const rg_rows_launch &launch;
    uint32_t row, column;
    rg_words<Width> reversed = {}; // the coordinates of the point whose code is `code`
    uint32_t code = 0;

    // The keys and the two lowest columns are loaded again for each tile, which leaves their
    // registers to the stage.
    template <class Use> __device__ __forceinline__ void make(uint32_t first_path, Use use) {
        const rg_sobol_grid &grid = launch.sobol.grid;
        const uint32_t *table = launch.sobol.table + size_t{column} * Width;
        const auto addends = rg_sobol_row<Width>(table, grid.pitch, RG_SOBOL_ADDENDS);
        const auto factors = rg_sobol_row<Width>(table, grid.pitch, RG_SOBOL_FACTORS);
        const auto lowest = rg_sobol_row<Width>(table, grid.pitch, 0);
        const auto second_lowest = rg_sobol_row<Width>(table, grid.pitch, 1);
        static_assert(RG_PATHS_PER_THREAD == 4);
        const uint32_t first = rg_sobol_code(&grid, first_path + 4 * row);
        const uint32_t third = rg_sobol_code(&grid, first_path + 4 * row + 2);
        const uint32_t changes[4] = {first ^ code, 1, ((first ^ third ^ 1) & 1) | 2, 1};
        code = third ^ 1;
        rg_add_columns(table, grid.pitch, changes[0] & ~3U, reversed);
#pragma unroll
        for (uint32_t k = 0; k < 4; k++) {
            if (changes[k] & 1)
                rg_add_column(lowest, reversed);
            if (changes[k] & 2)
                rg_add_column(second_lowest, reversed);
            uint32_t draws[Width];
#pragma unroll
            for (size_t j = 0; j < Width; j++)
                draws[j] =
                    rg_sobol_word(grid.is_scrambled, reversed.of[j], addends.of[j], factors.of[j]);
            use(4 * row + k, draws);
        }
    }
};

// Calls make(store), which is to call store(place, vector) for vectors of tile `number`. Only the
// first and the last tile may reach outside the range, so the others have code of their own that
// checks nothing.
template <class Output, class Make>
__device__ __forceinline__ void store_tile(const rg_rows_launch &launch, uint32_t number,
                                           Make make) {
    const uint32_t index =
        launch.origin + number * RG_PATHS_PER_THREAD * launch.team_rows * launch.np;
    if (number > 0 && number + 1 < launch.tiles) {
        auto *values = static_cast<typename Output::type *>(launch.values) + index;
        make([&](uint32_t place, const rg_widest<Output> &made) {
            *reinterpret_cast<rg_widest<Output> *>(values + place) = made;
        });
    } else {
        make([&](uint32_t place, const rg_widest<Output> &made) {
            rg_store_within(launch.values, launch.count, launch.whole_vectors_below, index + place,
                            made);
        });
    }
}

// The thread blocks for each multiprocessor. Where a GPU has no room for the table of resolution
// 53, that kernel is never launched, and would only spill registers if two had to fit.
template <class Output, rg_rows_method Method>
constexpr int RESIDENT_BLOCKS = 1024 / RG_ROWS_THREADS(Method);
#if __CUDA_ARCH__ >= 1200
template <> constexpr int RESIDENT_BLOCKS<rg_shared_pairs, RG_ROWS_DIRECT> = 1;
#endif

template <class Source, class Output, rg_rows_method Method>
__global__ void __launch_bounds__(RG_ROWS_THREADS(Method), RESIDENT_BLOCKS<Output, Method>)
    rows(const rg_rows_launch launch) {
    typedef typename Output::type Real;
    constexpr uint32_t WIDTH = RG_WIDTH<Output>;
    // Shared memory holds the table, then any stage's constants, and then the teams' tiles.
    auto *constants = reinterpret_cast<rg_stage_constants<Real> *>(rg_dynamic_shared_memory() +
                                                                   Output::SHARED_BYTES);
    if (Method == RG_ROWS_STAGED)
        constants->copy_from(launch.stage);
    const Output output(launch.mapping.table); // which has the barrier that those constants need
    const rg_mapping mapping = rg_with_word_range(launch.mapping);
    const uint32_t member = threadIdx.x % launch.team_threads;
    const uint32_t team = threadIdx.x / launch.team_threads;
    const uint32_t row = rg_quotient(member, launch.columns);
    const uint32_t column = member - row * launch.columns.d;
    Source source{launch, row, column};
    const auto values_of = [&](const uint32_t *draws) {
        rg_widest<Output> made;
#pragma unroll
        for (size_t k = 0; k < WIDTH; k++)
            made.of[k] = output.of(mapping, draws + k * Output::draws);
        return made;
    };

    const uint32_t paths = RG_PATHS_PER_THREAD * launch.team_rows;
    const uint32_t first_tile =
        (blockIdx.x * (RG_ROWS_THREADS(Method) / launch.team_threads) + team) *
        launch.tiles_per_team;
    const uint32_t end_tile = rg_min_word(first_tile + launch.tiles_per_team, launch.tiles);
    if constexpr (Method == RG_ROWS_DIRECT) {
        for (uint32_t number = first_tile; number < end_tile && row < launch.team_rows; number++) {
            store_tile<Output>(launch, number, [&](auto store) {
                source.make(number * paths, [&](uint32_t path, const uint32_t *draws) {
                    store(path * launch.np + column * WIDTH, values_of(draws));
                });
            });
        }
    } else {
        auto *tiles = reinterpret_cast<Real *>(constants + (Method == RG_ROWS_STAGED));
        const rg_row_tile<Real> tile = {
            launch, tiles + (threadIdx.x - member) / 32 * rg_row_tile<Real>::ELEMENTS_PER_WARP,
            team, member};
        uint32_t places[WIDTH];
#pragma unroll
        for (uint32_t k = 0; k < WIDTH; k++)
            places[k] = Method == RG_ROWS_STAGED ? tile.place_of_normal(column * WIDTH + k)
                                                 : column * WIDTH + k;
        for (uint32_t number = first_tile; number < end_tile; number++) {
            if (row < launch.team_rows)
                source.make(number * paths, [&](uint32_t path, const uint32_t *draws) {
                    const rg_widest<Output> made = values_of(draws);
#pragma unroll
                    for (uint32_t k = 0; k < WIDTH; k++)
                        if (k == 0 || places[k] < launch.np)
                            tile.at(path * launch.np + places[k]) = made.of[k];
                });
            tile.wait_for_team();
            if (Method == RG_ROWS_STAGED && launch.stage.has_times)
                tile.template bridge<true>(constants->spans.of);
            else if (Method == RG_ROWS_STAGED && launch.stage.has_bridge)
                tile.template bridge<false>(constants->spans.of);
            // Two factors lie within one vector, and are correlated on their way out.
            const bool correlates = Method == RG_ROWS_STAGED && launch.stage.has_correlation;
            if (correlates && launch.factors.d != 2)
                tile.correlate(constants->weights);
            store_tile<Output>(launch, number, [&](auto store) {
                tile.for_each_vector([&](uint32_t place, rg_widest<Output> made) {
                    if (correlates && launch.factors.d == 2)
                        constants->weights.correlate_pairs(made.of);
                    for (uint32_t k = 0; Method == RG_ROWS_STAGED && k < WIDTH; k++)
                        made.of[k] = rg_scaled(launch.stage, made.of[k]);
                    store(place, made);
                });
            });
            tile.wait_for_team();
        }
    }
}

typedef rg_kernel<rg_rows_launch> kernel;

template <class Source, class Output, rg_rows_method Method> kernel kernel_of() {
    typedef typename Output::type Real;
    constexpr uint32_t threads = RG_ROWS_THREADS(Method);
    constexpr size_t tile_bytes =
        Method == RG_ROWS_DIRECT
            ? 0
            : (Method == RG_ROWS_STAGED ? sizeof(rg_stage_constants<Real>) : 0) +
                  threads / 32 * rg_row_tile<Real>::ELEMENTS_PER_WARP * sizeof(Real);
    return {rows<Source, Output, Method>, Output::SHARED_BYTES + tile_bytes};
}

template <class Source, class Output> kernel kernel_of(rg_rows_method method) {
    const kernel kernels[] = {kernel_of<Source, Output, RG_ROWS_DIRECT>(),
                              kernel_of<Source, Output, RG_ROWS_TILED>(),
                              kernel_of<Source, Output, RG_ROWS_STAGED>()};
    return kernels[method];
}

// Philox's other outputs are bound by the memory in its ordinary kernels. Sobol's are not, once its
// points are shuffled.
kernel kernel_for(const rg_rows_launch &launch) {
    if (!launch.is_sobol)
        return rg_for_shared_output<rg_shared_float32<6>, rg_shared_pairs>(
            launch.mapping, launch.shared_bytes, [&](auto tag) {
                return kernel_of<philox_source, typename decltype(tag)::type>(launch.method);
            });
    const kernel shared = rg_for_shared_output<rg_shared_float32<6>, rg_shared_float64>(
        launch.mapping, launch.shared_bytes, [&](auto tag) {
            typedef typename decltype(tag)::type Output;
            return kernel_of<sobol_source<RG_WIDTH<Output>>, Output>(launch.method);
        });
    if (shared.function || launch.method != RG_ROWS_DIRECT)
        return shared;
    return rg_for_version_2_output(launch.mapping.transform, [](auto output) {
        typedef rg_direct<decltype(output)> Output;
        if constexpr (Output::draws == 1 && !Output::reads_global_table)
            return kernel_of<sobol_source<RG_WIDTH<Output>>, Output, RG_ROWS_DIRECT>();
        else
            return kernel{};
    });
}

} // namespace

bool rg_rows_has_kernel(const rg_rows_launch *launch, size_t *shared_bytes) {
    const kernel chosen = kernel_for(*launch);
    *shared_bytes = chosen.shared_bytes;
    return chosen.function != nullptr;
}

cudaError_t rg_rows_launch_kernel(rg_rows_launch *launch, unsigned blocks, cudaStream_t stream) {
    const kernel chosen = kernel_for(*launch);
    void *arguments[] = {launch};
    return rg_launch(chosen, dim3(blocks), dim3(RG_ROWS_THREADS(launch->method)), arguments,
                     stream);
}
