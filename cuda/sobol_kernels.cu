#include "cuda/sobol_kernels.h"

#include "cuda/shared_tables.cuh"
#include "cuda/sobol_columns.cuh"

namespace {

template <class Output, size_t Width>
__global__ void __launch_bounds__(RG_SOBOL_THREADS, 2) walk(const rg_sobol_launch launch) {
    const Output output(launch.mapping.table);
    const rg_mapping mapping = rg_with_word_range(launch.mapping);
    const rg_sobol_grid &grid = launch.source.grid;
    uint64_t index = (uint64_t{blockIdx.x} * RG_SOBOL_THREADS + threadIdx.x) * Width;
    if (index >= launch.span)
        return;
    const auto place = static_cast<uint32_t>(launch.first_within + index);
    const uint32_t within = place % launch.block_values;
    const uint32_t *table = launch.source.table + within / launch.nt;
    uint32_t path =
        launch.first_path + place / launch.block_values * launch.nt + within % launch.nt;
    const auto addends = rg_sobol_row<Width>(table, grid.pitch, RG_SOBOL_ADDENDS);
    const auto factors = rg_sobol_row<Width>(table, grid.pitch, RG_SOBOL_FACTORS);
    rg_words<Width> steady = {};
    rg_words<Width> reversed = {};
    rg_add_columns(table, grid.pitch, launch.steady_column, steady);
    uint32_t code = rg_sobol_code(&grid, path);
    rg_add_columns(table, grid.pitch, code, reversed);
    for (; index < launch.count; index += launch.span) {
        const rg_words<Width> now = reversed;
        path += launch.span_paths;
        const uint32_t next_code = rg_sobol_code(&grid, path);
        rg_add_columns(table, grid.pitch, code ^ next_code ^ launch.steady_column, reversed);
        code = next_code;
        rg_vector<typename Output::type, Width> made;
#pragma unroll
        for (size_t k = 0; k < Width; k++) {
            const uint32_t draw =
                rg_sobol_word(grid.is_scrambled, now.of[k], addends.of[k], factors.of[k]);
            made.of[k] = output.of(mapping, &draw);
            reversed.of[k] ^= steady.of[k];
        }
        *reinterpret_cast<decltype(made) *>(static_cast<typename Output::type *>(launch.values) +
                                            index) = made;
    }
}

typedef rg_kernel<rg_sobol_launch> kernel;

template <class Output> kernel kernel_of(const rg_sobol_launch &launch) {
    if constexpr (Output::draws == 2)
        return {};
    else
        return {launch.is_by_vectors ? walk<Output, RG_WIDTH<Output>> : walk<Output, 1>,
                Output::SHARED_BYTES};
}

kernel kernel_for(const rg_sobol_launch &launch) {
    const kernel shared = rg_for_shared_output<rg_shared_float32<6>, rg_shared_float64>(
        launch.mapping, launch.table_room,
        [&](auto tag) { return kernel_of<typename decltype(tag)::type>(launch); });
    if (shared.function)
        return shared;
    return rg_for_version_2_output(launch.mapping.transform, [&](auto output) {
        return kernel_of<rg_direct<decltype(output)>>(launch);
    });
}

} // namespace

cudaError_t rg_sobol_launch_kernel(rg_sobol_launch *launch, unsigned blocks, cudaStream_t stream) {
    void *arguments[] = {launch};
    return rg_launch(kernel_for(*launch), dim3(blocks), dim3(RG_SOBOL_THREADS), arguments, stream);
}
