// Sobol's direction numbers as a GPU thread reads them: for a few adjacent dimensions at once.
#pragma once

#include "cuda/outputs.cuh"
#include "maths/sobol.h"

template <size_t Width> using rg_words = rg_vector<uint32_t, Width>;

// Reads one row of the generator's table. `table` points at the first of the dimensions.
template <size_t Width>
static __device__ __forceinline__ rg_words<Width> rg_sobol_row(const uint32_t *table,
                                                               uint32_t pitch, uint32_t row) {
    return *reinterpret_cast<const rg_words<Width> *>(table + size_t{row} * pitch);
}

template <size_t Width>
static __device__ __forceinline__ void rg_add_column(const rg_words<Width> &column,
                                                     rg_words<Width> &sum) {
    for (size_t k = 0; k < Width; k++)
        sum.of[k] ^= column.of[k];
}

// XORs into `sum` the columns of direction numbers that `bits` picks.
template <size_t Width>
static __device__ __forceinline__ void rg_add_columns(const uint32_t *table, uint32_t pitch,
                                                      uint32_t bits, rg_words<Width> &sum) {
#pragma unroll 1
    for (; bits != 0; bits &= bits - 1)
        rg_add_column(rg_sobol_row<Width>(table, pitch, rg_lowest_bit(bits)), sum);
}
