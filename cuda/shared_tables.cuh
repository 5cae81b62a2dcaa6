// Output types that read a quantile table or a guide table from shared memory. Copying it there
// pays off in a large fill. They are for generators whose draws are any 32-bit words.
#pragma once

#include "cuda/outputs.cuh"

// Every thread of a block constructs one of these outputs, before any of them leaves the kernel.
// This one leaves any table where it is.
template <class Output> struct rg_direct : Output {
    __device__ __forceinline__ explicit rg_direct(const rg_table &) {}
};

// Shared memory can serve the cells of eight threads at once only if the cells lie in different
// banks. So the octaves nearest the median, which most draws read, have eight copies of each cell,
// one for each of those threads.
template <class Cell, uint32_t Planes, uint32_t RowBits, uint32_t CopiedOctaves>
struct rg_shared_table {
    static constexpr bool reads_global_table = false;
    static constexpr uint32_t ROW_BITS = RowBits, COPIES = 8;
    static constexpr uint32_t ROWS = 2 * ((33U << RowBits) + 1);
    static constexpr uint32_t SINGLE_ROWS = (33U - CopiedOctaves) << (RowBits + 1);
    static constexpr uint32_t CELLS = SINGLE_ROWS + COPIES * (ROWS - SINGLE_ROWS); // in a plane
    const char *cells;

    __device__ __forceinline__ explicit rg_shared_table(const rg_table &table) {
        __shared__ Cell copy[Planes * CELLS];
        for (uint32_t cell = threadIdx.x; cell < CELLS; cell += blockDim.x) {
            const uint32_t row =
                cell < SINGLE_ROWS ? cell : SINGLE_ROWS + (cell - SINGLE_ROWS) / COPIES;
            for (uint32_t plane = 0; plane < Planes; plane++)
                copy[plane * CELLS + cell] =
                    *reinterpret_cast<const Cell *>(rg_table_cell(&table, row, plane));
        }
        __syncthreads();
        cells = reinterpret_cast<const char *>(copy);
    }

    // Returns the cell that this thread is to read for a row. The place of the thread's own copy is
    // greater than the row's uncopied place exactly when the row has copies, so the greater of the
    // two is right.
    __device__ __forceinline__ const Cell *cell_of(uint32_t row) const {
        const uint32_t own = (threadIdx.x % COPIES - SINGLE_ROWS * (COPIES - 1)) * RG_CELL_BYTES;
        const auto single = static_cast<int32_t>(row * RG_CELL_BYTES);
        const auto copied = static_cast<int32_t>(row * COPIES * RG_CELL_BYTES + own);
        return reinterpret_cast<const Cell *>(
            cells + (CopiedOctaves > 0 && copied > single ? copied : single));
    }
};

template <uint32_t CopiedOctaves>
struct rg_shared_float32 : rg_shared_table<rg_cellf, 1, 3, CopiedOctaves> {
    typedef float type;
    static constexpr unsigned draws = 1;
    using rg_shared_table<rg_cellf, 1, 3, CopiedOctaves>::rg_shared_table;

    // This takes the same steps as rg_table_spotf(), in three fewer instructions. The distance to
    // the nearer end is the absolute value of a signed number. The side of the median is shifted
    // into the row's number. And the mask is not a constant, so it can share an instruction.
    __device__ __forceinline__ type of(const rg_mapping &mapping, const uint32_t *z) const {
        constexpr uint32_t REST = 23 - rg_shared_float32::ROW_BITS, ONE = 0x3f800000;
        const float nearer = fabsf(rg_from_signedf(z[0] + (z[0] >> 31)));
        const uint32_t v =
            rg_bitsf(rg_fmaf(nearer, 0x1p-32f * RG_TABLE_SCALE_32, 0x1p-33f * RG_TABLE_SCALE_32));
        const rg_cellf cell = *this->cell_of(__funnelshift_l(z[0], v >> REST, 1));
        const float t = rg_subf(rg_from_bitsf((v & 0x7fffffU >> mapping.table.row_bits) | ONE),
                                rg_from_bitsf(ONE | 1U << (REST - 1)));
        return rg_table_rowf(&mapping.transform.scaling, cell.of, t);
    }
};

// Copies of two octaves fill the 48 KiB of shared memory that a kernel gets by default.
struct rg_shared_float64 : rg_shared_table<rg_cell, 2, 4, 2> {
    typedef double type;
    static constexpr unsigned draws = 1;
    using rg_shared_table::rg_shared_table;

    __device__ __forceinline__ type of(rg_mapping mapping, const uint32_t *z) const {
        mapping.table.row_bits = ROW_BITS;
        const rg_spot spot = rg_table_spot(&mapping.table, &mapping.transform.range, z[0]);
        const rg_cell *cell = cell_of(static_cast<uint32_t>(spot.row));
        const rg_cell low = cell[0];
        const rg_cell high = cell[CELLS];
        const double coefficients[4] = {low.of[0], low.of[1], high.of[0], high.of[1]};
        return rg_table_row(&mapping.transform.scaling, coefficients, spot.t);
    }
};

// The output for a discrete distribution at resolution 32 whose guide table has the smallest size.
template <class Integer> struct rg_shared_guide {
    typedef Integer type;
    static constexpr bool reads_global_table = false;
    static constexpr unsigned draws = 1;
    static constexpr uint32_t BITS = 12;
    const uint32_t *guide;

    __device__ __forceinline__ explicit rg_shared_guide(const rg_table &table) {
        __shared__ uint32_t copy[1 << BITS];
        for (uint32_t entry = threadIdx.x; entry < 1 << BITS; entry += blockDim.x)
            copy[entry] = static_cast<const uint32_t *>(table.cells)[entry];
        __syncthreads();
        guide = copy;
    }

    // The values are below 2^31.
    __device__ __forceinline__ type of(rg_mapping mapping, const uint32_t *z) const {
        mapping.table.row_bits = BITS;
        return static_cast<uint32_t>(mapping.table.least) + rg_guided(&mapping, guide, z[0]);
    }

    static bool suits(const rg_mapping &mapping) {
        return mapping.transform.kind == RG_THRESHOLD_KIND && mapping.table.row_bits == BITS &&
               mapping.transform.precision == (sizeof(Integer) == 4 ? RG_INT32 : RG_INT64);
    }
};

template <class Shared> static bool rg_can_share(const rg_mapping &mapping) {
    const rg_precision precision = sizeof(typename Shared::type) == 4 ? RG_FLOAT32 : RG_FLOAT64;
    return mapping.transform.kind == RG_TABLE_KIND && mapping.transform.precision == precision &&
           mapping.table.row_bits == Shared::ROW_BITS;
}
