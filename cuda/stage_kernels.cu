#include "cuda/stage_kernels.h"

#include "cuda/outputs.cuh"
#include "cuda/reals.cuh"

namespace {

#define FOR_EACH(item, count)                                                                      \
    for (uint32_t item = threadIdx.x; (item) < (count); (item) += RG_STAGE_THREADS)

// A split's normal is kept in the place where the split will put its right half, so one array holds
// both the normals and the results.
template <class Real, bool HasOneFactor> struct part {
    const rg_stage_launch &launch;
    Real *held;
    rg_subtree tree;
    uint32_t paths;
    const Real *normals; // of the first path

    __device__ __forceinline__ const rg_split *splits() const { return rg_splits_of(launch.stage); }
    __device__ __forceinline__ uint32_t factors() const {
        return HasOneFactor ? 1 : launch.factors.d;
    }
    __device__ __forceinline__ uint32_t step_of(uint32_t point) const {
        return HasOneFactor ? point : rg_quotient(point, launch.factors);
    }

    // A thread issues all of its loads before it waits for any of them.
    __device__ __forceinline__ void load_paths() const {
        constexpr uint32_t each = (RG_STAGE_BYTES / sizeof(Real) - 1) / RG_STAGE_THREADS + 1;
        const uint32_t count = paths * launch.path_values;
        Real loaded[each];
#pragma unroll
        for (uint32_t k = 0; k < each; k++) {
            const uint32_t item = threadIdx.x + k * RG_STAGE_THREADS;
            loaded[k] = item < count ? normals[item] : 0;
        }
#pragma unroll
        for (uint32_t k = 0; k < each; k++) {
            const uint32_t item = threadIdx.x + k * RG_STAGE_THREADS;
            if (item >= count)
                continue;
            const uint32_t path = rg_quotient(item, launch.part_values);
            const uint32_t point = item - path * launch.path_values;
            const uint32_t j = step_of(point);
            const uint32_t step = launch.stage.has_bridge ? splits()[j].middle : j;
            const Real z = loaded[k];
            held[path * launch.pitch + point + (step - j) * factors()] =
                launch.stage.has_bridge && j == 0 ? rg_whole_path(launch.stage, z) : z;
        }
    }

    __device__ __forceinline__ void load_subtree() const {
        FOR_EACH(factor, factors()) {
            Real whole = rg_whole_path(launch.stage, normals[factor]);
            for (uint32_t level = 0; level < tree.level; level++) {
                const uint32_t j = rg_normals_of(&launch.stage, tree, level).first;
                const rg_split split = splits()[j];
                const Real left = rg_left_half(split, whole, normals[j * factors() + factor]);
                whole = tree.first_step < split.middle ? left : rg_difference(whole, left);
            }
            held[factor] = whole;
        }
        for (uint32_t level = tree.level; level <= launch.stage.last_level; level++) {
            const rg_normals run = rg_normals_of(&launch.stage, tree, level);
            FOR_EACH(item, run.count * factors()) {
                const uint32_t j = step_of(item);
                held[item + (splits()[run.first + j].middle - tree.first_step - j) * factors()] =
                    normals[run.first * factors() + item];
            }
        }
    }

    // Each thread works on one path throughout. The paths of adjacent threads lie in different
    // banks of shared memory.
    __device__ __forceinline__ void split_levels() const {
        const uint32_t lane = rg_quotient(threadIdx.x, launch.part_paths);
        const uint32_t lanes = rg_quotient(RG_STAGE_THREADS, launch.part_paths);
        const uint32_t path = threadIdx.x - lane * launch.part_paths.d;
        Real *own = held + path * launch.pitch;
        for (uint32_t level = tree.level; level <= launch.stage.last_level; level++) {
            const rg_normals run = rg_normals_of(&launch.stage, tree, level);
            const uint32_t items = path < paths && lane < lanes ? run.count * factors() : 0;
            for (uint32_t item = lane; item < items; item += lanes) {
                const uint32_t j = step_of(item);
                const rg_split split = splits()[run.first + j];
                Real &left = own[item + (split.left - tree.first_step - j) * factors()];
                Real &right = own[item + (split.middle - tree.first_step - j) * factors()];
                const Real whole = left;
                const Real half = rg_left_half(split, whole, right);
                left = half;
                right = rg_difference(whole, half);
            }
            __syncthreads();
        }
    }

    __device__ __forceinline__ void store(Real *values) const {
        const rg_stage &stage = launch.stage;
        const Real *columns = rg_columns_of<Real>(stage);
#pragma unroll 4
        FOR_EACH(item, paths * tree.steps * factors()) {
            const uint32_t path = rg_quotient(item, launch.part_values);
            const uint32_t point = item - path * launch.path_values;
            const Real *own = held + path * launch.pitch + point;
            Real x = *own;
            if (!HasOneFactor && stage.has_correlation) {
                const uint32_t factor = point - step_of(point) * factors();
                x = 0;
                for (uint32_t g = 0; g <= factor; g++)
                    x = rg_fused(columns[g * factors() + factor], *(own - factor + g), x);
            }
            values[item] = rg_scaled(stage, x);
        }
    }
};

template <class Real, bool HasOneFactor>
__global__ void __launch_bounds__(RG_STAGE_THREADS, 4) stage(const rg_stage_launch launch) {
    __shared__ Real held[RG_STAGE_BYTES / sizeof(Real)];
    const uint64_t path = uint64_t{blockIdx.x >> launch.level} * launch.part_paths.d;
    const uint64_t left = launch.paths - path;
    rg_subtree tree = {0, 0, 0,
                       launch.stage.has_bridge ? static_cast<uint32_t>(launch.stage.steps) : 1};
    while (tree.level < launch.level)
        tree = rg_half_of(tree, blockIdx.x >> (launch.level - 1 - tree.level) & 1);
    const part<Real, HasOneFactor> mine = {
        launch, held, tree,
        left < launch.part_paths.d ? static_cast<uint32_t>(left) : launch.part_paths.d,
        static_cast<const Real *>(launch.normals) + path * launch.path_values};
    if (launch.level == 0)
        mine.load_paths();
    else
        mine.load_subtree();
    __syncthreads();
    if (launch.stage.has_bridge)
        mine.split_levels();
    mine.store(static_cast<Real *>(launch.values) + path * launch.path_values +
               size_t{tree.first_step} * launch.factors.d);
}

// The correlation of many factors is a matrix product, made in place. A thread block takes
// TILE_ROWS rows, and makes TILE_FACTORS of their factors at a time. A factor's sum reads only the
// factors up to itself, so going from the last factors to the first overwrites nothing that is
// still needed.
//
// Each thread keeps the sums of 8 rows and 4 factors, and a warp has 64 rows and 16 factors. The
// operands come through shared memory, TILE_TERMS terms of each sum at a time. Those past the
// matrix are zeros, as are the Cholesky factor's above its diagonal, and adding them changes
// nothing.
constexpr uint32_t TILE_ROWS = RG_PRODUCT_ROWS, TILE_FACTORS = 64, TILE_TERMS = 16;

template <class Real> struct product_tile {
    static constexpr uint32_t WIDTH = 16 / sizeof(Real), ROWS = 8, FACTORS = 4;
    typedef rg_vector<Real, WIDTH> vector;

    struct operands {
        // A spare vector puts the rows of adjacent terms in different banks.
        vector x[TILE_TERMS][TILE_ROWS / WIDTH + 1];
        vector weights[TILE_TERMS][TILE_FACTORS / WIDTH];
    };

    // A thread's rows come in whole vectors. Its factors are four apart, so that adjacent threads
    // store adjacent values.
    static __device__ __forceinline__ uint32_t row_of(uint32_t k) {
        return threadIdx.x / 32 % 2 * 64 + (k / WIDTH * 8 + threadIdx.x % 32 / 4) * WIDTH +
               k % WIDTH;
    }
    static __device__ __forceinline__ uint32_t warps_first_factor() {
        return threadIdx.x / 64 * 16;
    }
    static __device__ __forceinline__ uint32_t factor_of(uint32_t k) {
        return warps_first_factor() + threadIdx.x % 4 + 4 * k;
    }

    static __device__ __forceinline__ void load(const rg_stage &stage, const Real *values,
                                                uint32_t rows, uint32_t first_factor,
                                                uint32_t first_term, operands &held) {
#pragma unroll
        for (uint32_t k = 0; k < TILE_ROWS * TILE_TERMS; k += RG_STAGE_THREADS) {
            const uint32_t row = (k + threadIdx.x) / TILE_TERMS, term = threadIdx.x % TILE_TERMS;
            const bool is_inside = row < rows && first_term + term < stage.factors;
            held.x[term][row / WIDTH].of[row % WIDTH] =
                is_inside ? values[row * stage.factors + first_term + term] : 0;
        }
#pragma unroll
        for (uint32_t k = 0; k < TILE_FACTORS * TILE_TERMS; k += RG_STAGE_THREADS) {
            const uint32_t term = (k + threadIdx.x) / TILE_FACTORS,
                           place = threadIdx.x % TILE_FACTORS;
            const uint32_t factor = first_factor + place / 16 * 16 + place % 4 * 4 + place % 16 / 4;
            const bool is_inside = factor < stage.factors && first_term + term < stage.factors;
            held.weights[term][place / WIDTH].of[place % WIDTH] =
                is_inside ? rg_columns_of<Real>(stage)[(first_term + term) * stage.factors + factor]
                          : 0;
        }
    }

    static __device__ __forceinline__ void add_terms(const operands &held,
                                                     Real (&sums)[ROWS][FACTORS]) {
#pragma unroll 4
        for (uint32_t term = 0; term < TILE_TERMS; term++) {
            vector x[ROWS / WIDTH];
            vector weights[FACTORS / WIDTH];
#pragma unroll
            for (uint32_t v = 0; v < ROWS / WIDTH; v++)
                x[v] = held.x[term][row_of(v * WIDTH) / WIDTH];
#pragma unroll
            for (uint32_t v = 0; v < FACTORS / WIDTH; v++)
                weights[v] =
                    held.weights[term][(warps_first_factor() + threadIdx.x % 4 * 4) / WIDTH + v];
#pragma unroll
            for (uint32_t k = 0; k < ROWS * FACTORS; k++) {
                const uint32_t r = k / FACTORS, f = k % FACTORS;
                sums[r][f] = rg_fused(weights[f / WIDTH].of[f % WIDTH], x[r / WIDTH].of[r % WIDTH],
                                      sums[r][f]);
            }
        }
    }
};

template <class Real>
__global__ void __launch_bounds__(RG_STAGE_THREADS, 2)
    correlate_many(const rg_stage stage, void *all_values, uint32_t all_rows) {
    typedef product_tile<Real> tile;
    __shared__ typename tile::operands held;
    const uint32_t rows =
        all_rows - blockIdx.x * TILE_ROWS; // It does no harm that this may be more than a tile has.
    Real *values = static_cast<Real *>(all_values) + size_t{blockIdx.x} * TILE_ROWS * stage.factors;
    for (uint32_t first = (stage.factors + TILE_FACTORS - 1) / TILE_FACTORS * TILE_FACTORS;
         first > 0;) {
        first -= TILE_FACTORS;
        const uint32_t warps_first = first + tile::warps_first_factor();
        Real sums[tile::ROWS][tile::FACTORS] = {};
        for (uint32_t term = 0; term < first + TILE_FACTORS && term < stage.factors;
             term += TILE_TERMS) {
            tile::load(stage, values, rows, first, term, held);
            __syncthreads();
            if (term <= warps_first && warps_first < stage.factors)
                tile::add_terms(held, sums);
            __syncthreads();
        }
#pragma unroll
        for (uint32_t k = 0; k < tile::ROWS * tile::FACTORS; k++) {
            const uint32_t row = tile::row_of(k / tile::FACTORS),
                           factor = first + tile::factor_of(k % tile::FACTORS);
            if (row < rows && factor < stage.factors)
                values[row * stage.factors + factor] =
                    rg_scaled(stage, sums[k / tile::FACTORS][k % tile::FACTORS]);
        }
    }
}

} // namespace

cudaError_t rg_launch_product(rg_stage stage, bool single, void *values, uint32_t rows,
                              cudaStream_t stream) {
    void *arguments[] = {&stage, static_cast<void *>(&values), &rows};
    return rg_launch(single ? correlate_many<float> : correlate_many<double>,
                     dim3((rows + TILE_ROWS - 1) / TILE_ROWS), dim3(RG_STAGE_THREADS), arguments,
                     stream);
}

cudaError_t rg_stage_launch_kernel(rg_stage_launch *launch, bool single, unsigned blocks,
                                   cudaStream_t stream) {
    void (*const kernels[2][2])(rg_stage_launch) = {{stage<double, false>, stage<double, true>},
                                                    {stage<float, false>, stage<float, true>}};
    void *arguments[] = {launch};
    return rg_launch(kernels[single][launch->factors.d == 1], dim3(blocks), dim3(RG_STAGE_THREADS),
                     arguments, stream);
}
