// Output types that read a quantile table or a guide table from shared memory. Copying it there
// pays off in a large fill. The copy takes the first SHARED_BYTES of the dynamic shared memory.
#pragma once

#include <type_traits>

#include "cuda/outputs.cuh"

// Every thread of a block constructs one of these outputs, before any of them leaves the kernel.
// This one leaves any table where it is.
template <class Output> struct rg_direct : Output {
    static constexpr size_t SHARED_BYTES = 0;
    __device__ __forceinline__ explicit rg_direct(const rg_table &) {}
};

// Holds the rows of the `HeldOctaves` octaves nearest the median, out of the table's `Octaves`.
//
// Shared memory can serve the cells of eight threads at once only if the cells lie in different
// banks. So the `CopiedOctaves` nearest the median, which most draws read, have eight copies of
// each cell, one for each of those threads.
template <rg_precision Precision, uint32_t RowBits, uint32_t Octaves, uint32_t HeldOctaves,
          uint32_t CopiedOctaves>
struct rg_shared_table {
    typedef std::conditional_t<Precision == RG_FLOAT32, float, double> type;
    typedef std::conditional_t<Precision == RG_FLOAT32, rg_cellf, rg_cell> cell;
    static constexpr unsigned draws = RG_DRAWS_PER_VALUE(Precision);
    static constexpr bool reads_global_table = false;
    static constexpr uint32_t ROW_BITS = RowBits, COPIES = 8, PLANES = RG_TABLE_PLANES(Precision);
    static constexpr uint32_t FIRST_ROW = (Octaves - HeldOctaves) << (RowBits + 1);
    static constexpr uint32_t ROWS = 2 * ((HeldOctaves << RowBits) + 1);
    static constexpr uint32_t SINGLE_ROWS = (HeldOctaves - CopiedOctaves) << (RowBits + 1);
    // Without any copied octave, the median's own rows are not copied either.
    static constexpr uint32_t CELLS = // in a plane
        CopiedOctaves > 0 ? SINGLE_ROWS + COPIES *(ROWS - SINGLE_ROWS) : ROWS;
    static constexpr size_t SHARED_BYTES = size_t{PLANES} * CELLS * RG_CELL_BYTES;

    static bool suits(const rg_mapping &mapping) {
        return mapping.transform.kind == RG_TABLE_KIND &&
               mapping.transform.precision == Precision && mapping.table.row_bits == RowBits;
    }

    __device__ __forceinline__ explicit rg_shared_table(const rg_table &table) {
        auto *copy = reinterpret_cast<cell *>(rg_dynamic_shared_memory());
        for (uint32_t place = threadIdx.x; place < CELLS; place += blockDim.x) {
            const bool is_copied = CopiedOctaves > 0 && place >= SINGLE_ROWS;
            const uint32_t row = is_copied ? SINGLE_ROWS + (place - SINGLE_ROWS) / COPIES : place;
            for (uint32_t plane = 0; plane < PLANES; plane++)
                copy[plane * CELLS + place] =
                    *reinterpret_cast<const cell *>(rg_table_cell(&table, FIRST_ROW + row, plane));
        }
        __syncthreads();
    }

    // Returns the cell that this thread is to read for a row, which is counted from FIRST_ROW. The
    // place of the thread's own copy is greater than the row's uncopied place exactly when the row
    // has copies, so the greater of the two is right.
    __device__ __forceinline__ static const cell *cell_of(uint32_t row) {
        const uint32_t own = (threadIdx.x % COPIES - SINGLE_ROWS * (COPIES - 1)) * RG_CELL_BYTES;
        const auto single = static_cast<int32_t>(row * RG_CELL_BYTES);
        const auto copied = static_cast<int32_t>(row * COPIES * RG_CELL_BYTES + own);
        return reinterpret_cast<const cell *>(
            rg_dynamic_shared_memory() + (CopiedOctaves > 0 && copied > single ? copied : single));
    }
};

template <uint32_t CopiedOctaves>
struct rg_shared_float32 : rg_shared_table<RG_FLOAT32, 3, 33, 33, CopiedOctaves> {
    using rg_shared_table<RG_FLOAT32, 3, 33, 33, CopiedOctaves>::rg_shared_table;

    // This takes the same steps as rg_table_spotf(), in three fewer instructions. For draws that
    // may be any word, the distance to the nearer end is the absolute value of a signed number. The
    // side of the median is shifted into the row's number. And the mask is not a constant, so it
    // can share an instruction. Kernels give the range as constants, so only one kind of draw is
    // compiled.
    __device__ __forceinline__ float of(const rg_mapping &mapping, const uint32_t *z) const {
        constexpr uint32_t REST = 23 - rg_shared_float32::ROW_BITS, ONE = 0x3f800000;
        const rg_draw_range *range = &mapping.transform.range;
        const float nearer = fabsf(rg_from_signedf(z[0] + (z[0] >> 31)));
        const uint32_t v = range->mirror != UINT32_MAX
                               ? rg_table_vf(range, z[0])
                               : rg_bitsf(rg_fmaf(nearer, 0x1p-32f * RG_TABLE_SCALE_32,
                                                  0x1p-33f * RG_TABLE_SCALE_32));
        const rg_cellf row =
            *this->cell_of(__funnelshift_l(rg_table_sidef(range, z[0]), v >> REST, 1));
        const float t = rg_subf(rg_from_bitsf((v & 0x7fffffU >> mapping.table.row_bits) | ONE),
                                rg_from_bitsf(ONE | 1U << (REST - 1)));
        return rg_table_rowf(&mapping.transform.scaling, row.of, t);
    }
};

// Copies of two octaves fill the 48 KiB of shared memory that every GPU gives a thread block.
struct rg_shared_float64 : rg_shared_table<RG_FLOAT64, 4, 33, 33, 2> {
    using rg_shared_table::rg_shared_table;

    __device__ __forceinline__ double of(rg_mapping mapping, const uint32_t *z) const {
        mapping.table.row_bits = ROW_BITS;
        const rg_spot spot = rg_table_spot(&mapping.table, &mapping.transform.range, z[0]);
        const rg_cell *first = cell_of(static_cast<uint32_t>(spot.row));
        const rg_cell low = first[0];
        const rg_cell high = first[CELLS];
        const double coefficients[4] = {low.of[0], low.of[1], high.of[0], high.of[1]};
        return rg_table_row(&mapping.transform.scaling, coefficients, spot.t);
    }
};

// The whole table of resolution 53 would not fit. Twelve octaves take 109 KiB, so that two thread
// blocks fit on a multiprocessor of an H100. One value in 4,096 is further out, and reads its row
// from global memory.
struct rg_shared_pairs : rg_shared_table<RG_FLOAT64_PAIR, 4, 65, 12, 6> {
    using rg_shared_table::rg_shared_table;

    // Gives rg_pair_fraction() without its upper limit. A fraction that reaches the limit is so far
    // out that its value is computed again. For draws that may be any word, the inner sum is exact.
    __device__ __forceinline__ static double unlimited_fraction(const rg_draw_range *range,
                                                                const uint32_t *z) {
        if (range->mirror == UINT32_MAX)
            return rg_fma(z[0], 0x1p-32, rg_fma(z[1], 0x1p-64, 0x1p-65));
        return rg_mul(rg_add(z[0] - 1, rg_fraction(range, z[1])), range->pair_unit);
    }

    __device__ __forceinline__ double of(rg_mapping mapping, const uint32_t *z) const {
        mapping.table.row_bits = ROW_BITS;
        const rg_spot spot =
            rg_table_pair_spot(&mapping.table, unlimited_fraction(&mapping.transform.range, z));
        const uint32_t row = static_cast<uint32_t>(spot.row) - FIRST_ROW;
        if (__builtin_expect(row >= ROWS, 0))
            return rg_mapped(RG_TABLE_KIND, true, &mapping, z[0], z[1]);
        double coefficients[2 * PLANES];
        for (size_t plane = 0; plane < PLANES; plane++) {
            const rg_cell held = cell_of(row)[plane * CELLS];
            coefficients[2 * plane] = held.of[0];
            coefficients[2 * plane + 1] = held.of[1];
        }
        return rg_table_pair_row(&mapping.transform.scaling, coefficients, spot.t);
    }
};

// The output for a discrete distribution whose guide table has the smallest size.
template <class Integer, unsigned Draws> struct rg_shared_guide {
    typedef Integer type;
    static constexpr bool reads_global_table = false;
    static constexpr unsigned draws = Draws;
    static constexpr uint32_t BITS = 12;
    static constexpr size_t SHARED_BYTES = sizeof(uint32_t) << BITS;

    static bool suits(const rg_mapping &mapping) {
        const uint32_t precision = mapping.transform.precision;
        return mapping.transform.kind == RG_THRESHOLD_KIND && mapping.table.row_bits == BITS &&
               RG_DRAWS_PER_VALUE(precision) == Draws &&
               RG_IS_WIDE(precision) == (sizeof(Integer) == 8);
    }

    __device__ __forceinline__ static uint32_t *guide() {
        return reinterpret_cast<uint32_t *>(rg_dynamic_shared_memory());
    }

    __device__ __forceinline__ explicit rg_shared_guide(const rg_table &table) {
        for (uint32_t entry = threadIdx.x; entry < 1 << BITS; entry += blockDim.x)
            guide()[entry] = static_cast<const uint32_t *>(table.cells)[entry];
        __syncthreads();
    }

    // The values are below 2^31.
    __device__ __forceinline__ type of(rg_mapping mapping, const uint32_t *z) const {
        mapping.table.row_bits = BITS;
        const double u = rg_float64_fraction(Draws == 2, &mapping, z[0], z[Draws - 1]);
        return static_cast<uint32_t>(mapping.table.least) +
               (Draws == 2 ? rg_guided_pair(&mapping.table, guide(), z[0], 0, u)
                           : rg_guided(&mapping, guide(), z[0]));
    }
};

// Stands for an output type in a call, since an output can be constructed only in a kernel.
template <class Output> struct rg_tag { typedef Output type; };

// Finds the first of the `Shared` outputs that suits the mapping, and calls choose() with its tag
// to get a kernel. Returns that kernel, or none if it needs more than `shared_bytes` of shared
// memory.
template <class First, class... Shared, class Choose>
static auto rg_for_shared_output(const rg_mapping &mapping, size_t shared_bytes, Choose choose) {
    decltype(choose(rg_tag<First>())) none = {};
    if (First::suits(mapping)) {
        const auto kernel = choose(rg_tag<First>());
        return kernel.shared_bytes <= shared_bytes ? kernel : none;
    }
    if constexpr (sizeof...(Shared) > 0)
        return rg_for_shared_output<Shared...>(mapping, shared_bytes, choose);
    else
        return none;
}
