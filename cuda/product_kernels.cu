// The correlation of many factors is a matrix product, made in place. A thread block takes
// TILE_ROWS rows, and makes TILE_FACTORS of their factors at a time. A factor's sum reads only the
// factors up to itself, so going from the last factors to the first overwrites nothing that is
// still needed.
//
// Each thread keeps the sums of 8 rows and 4 factors, and a warp has 64 rows and 16 factors. The
// operands come through shared memory, TILE_TERMS terms of each sum at a time, and the next terms
// are copied while these are added. Operands past the matrix are zeros, as are the Cholesky
// factor's above its diagonal, and adding them changes nothing.
#include "cuda/outputs.cuh"
#include "cuda/reals.cuh"
#include "cuda/stage_kernels.h"

namespace {

constexpr uint32_t THREADS = 256, TILE_ROWS = 128, TILE_FACTORS = 64, TILE_TERMS = 16;

template <class Real> struct product_tile {
    static constexpr uint32_t WIDTH = 16 / sizeof(Real), ROWS = 8, FACTORS = 4;
    typedef rg_vector<Real, WIDTH> vector;

    struct operands {
        // A spare vector puts the rows of adjacent terms in different banks.
        vector x[TILE_TERMS][TILE_ROWS / WIDTH + 1];
        vector weights[TILE_TERMS][TILE_FACTORS / WIDTH];
    };

    const rg_stage &stage;
    Real *values;
    uint32_t rows; // from the tile's first to the last of all
    uint32_t first_factor;

    // Among four adjacent threads there are two sets of rows and two of factors. Shared memory
    // serves vectors twice as quickly to threads that share them so.
    static __device__ __forceinline__ uint32_t row_set() {
        return threadIdx.x % 32 / 8 * 2 + threadIdx.x % 2;
    }
    static __device__ __forceinline__ uint32_t factor_set() { return threadIdx.x / 2 % 4; }

    // A thread's rows come in whole vectors. Its factors are four apart, so that a warp stores
    // adjacent values.
    static __device__ __forceinline__ uint32_t row_of(uint32_t k) {
        return threadIdx.x / 32 % 2 * 64 + (k / WIDTH * 8 + row_set()) * WIDTH + k % WIDTH;
    }
    static __device__ __forceinline__ uint32_t warps_factor() { return threadIdx.x / 64 * 16; }

    // Returns a factor's place in a row of weights, where each thread finds its own in whole
    // vectors.
    static __device__ __forceinline__ uint32_t place_of(uint32_t factor) {
        const uint32_t k = factor % 16 / 4;
        return factor / 16 * 16 + (k / WIDTH * 4 + factor % 4) * WIDTH + k % WIDTH;
    }

    __device__ __forceinline__ void start_copying(uint32_t first_term, operands &held) const {
        const uint32_t factors = stage.factors;
#pragma unroll 1
        for (uint32_t k = 0; k < TILE_ROWS * TILE_TERMS; k += THREADS) {
            const uint32_t row = (k + threadIdx.x) / TILE_TERMS;
            const uint32_t term = threadIdx.x % TILE_TERMS;
            const bool is_inside = row < rows && first_term + term < factors;
            rg_start_copy(&held.x[term][row / WIDTH].of[row % WIDTH],
                          values + (row * factors + first_term + term), is_inside);
        }
#pragma unroll 1
        for (uint32_t k = 0; k < TILE_FACTORS * TILE_TERMS; k += THREADS) {
            const uint32_t term = (k + threadIdx.x) / TILE_FACTORS;
            const uint32_t factor = first_factor + threadIdx.x % TILE_FACTORS;
            const uint32_t place = place_of(threadIdx.x % TILE_FACTORS);
            const bool is_inside = factor < factors && first_term + term < factors;
            rg_start_copy(&held.weights[term][place / WIDTH].of[place % WIDTH],
                          rg_columns_of<Real>(stage) + ((first_term + term) * factors + factor),
                          is_inside);
        }
    }

    static __device__ __forceinline__ void add_terms(const operands &held,
                                                     Real (&sums)[ROWS][FACTORS]) {
#pragma unroll
        for (uint32_t term = 0; term < TILE_TERMS; term++) {
            vector x[ROWS / WIDTH];
            vector weights[FACTORS / WIDTH];
#pragma unroll
            for (uint32_t v = 0; v < ROWS / WIDTH; v++)
                x[v] = held.x[term][row_of(v * WIDTH) / WIDTH];
#pragma unroll
            for (uint32_t v = 0; v < FACTORS / WIDTH; v++)
                weights[v] = held.weights[term][warps_factor() / WIDTH + v * 4 + factor_set()];
#pragma unroll
            for (uint32_t k = 0; k < ROWS * FACTORS; k++) {
                const uint32_t r = k / FACTORS;
                const uint32_t f = k % FACTORS;
                sums[r][f] = rg_fused(weights[f / WIDTH].of[f % WIDTH], x[r / WIDTH].of[r % WIDTH],
                                      sums[r][f]);
            }
        }
    }

    __device__ __forceinline__ void make(operands (&held)[2]) const {
        const uint32_t terms = rg_min_word(first_factor + TILE_FACTORS, stage.factors);
        const uint32_t warps_first = first_factor + warps_factor();
        Real sums[ROWS][FACTORS] = {};
        start_copying(0, held[0]);
        for (uint32_t term = 0; term < terms; term += TILE_TERMS) {
            const uint32_t turn = term / TILE_TERMS % 2;
            rg_finish_copies();
            __syncthreads();
            if (term + TILE_TERMS < terms)
                start_copying(term + TILE_TERMS, held[1 - turn]);
            if (term <= warps_first && warps_first < stage.factors)
                add_terms(held[turn], sums);
        }
#pragma unroll
        for (uint32_t k = 0; k < ROWS * FACTORS; k++) {
            const uint32_t row = row_of(k / FACTORS);
            const uint32_t factor = warps_first + factor_set() + 4 * (k % FACTORS);
            if (row < rows && factor < stage.factors)
                values[row * stage.factors + factor] =
                    rg_scaled(stage, sums[k / FACTORS][k % FACTORS]);
        }
        __syncthreads();
    }
};

template <class Real>
__global__ void __launch_bounds__(THREADS, 2)
    multiply(const rg_stage stage, void *values, uint32_t rows) {
    auto *held =
        reinterpret_cast<typename product_tile<Real>::operands(*)[2]>(rg_dynamic_shared_memory());
    const uint32_t first_row = blockIdx.x * TILE_ROWS;
    product_tile<Real> tile = {stage,
                               static_cast<Real *>(values) + size_t{first_row} * stage.factors,
                               rows - first_row, 0};
    for (uint32_t left = (stage.factors + TILE_FACTORS - 1) / TILE_FACTORS; left-- > 0;) {
        tile.first_factor = left * TILE_FACTORS;
        tile.make(*held);
    }
}

template <class Real> rg_kernel<rg_stage, void *, uint32_t> kernel_of() {
    return {multiply<Real>, 2 * sizeof(typename product_tile<Real>::operands)};
}

} // namespace

cudaError_t rg_launch_product(rg_stage stage, bool single, void *values, uint32_t rows,
                              cudaStream_t stream) {
    void *arguments[] = {&stage, static_cast<void *>(&values), &rows};
    return rg_launch(single ? kernel_of<float>() : kernel_of<double>(),
                     dim3((rows + TILE_ROWS - 1) / TILE_ROWS), dim3(THREADS), arguments, stream);
}
