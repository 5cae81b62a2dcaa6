// The constants of the bridge and the correlation, in the form in which the kernel for rows keeps
// them in shared memory. Every thread of a block helps to copy them there, and must then pass a
// barrier.
#pragma once

#include "cuda/reals.cuh"
#include "cuda/row_launch.h"
#include "cuda/stage_kernels.h"

// The Cholesky factor. Its rows have a fixed length, so that a thread finds each weight at a
// constant place and can load several at once.
template <class Real> struct alignas(16) rg_weights {
    Real of[RG_FEW_FACTORS][RG_FEW_FACTORS];

    __device__ __forceinline__ void copy_from(const rg_stage &stage) {
        const uint32_t f = threadIdx.x % RG_FEW_FACTORS, g = threadIdx.x / RG_FEW_FACTORS;
        if (g <= f && f < stage.factors)
            of[f][g] = rg_columns_of<Real>(stage)[g * stage.factors + f];
    }

    // Correlates steps of two factors each.
    template <size_t Count>
    __device__ __forceinline__ void correlate_pairs(Real (&x)[Count]) const {
#pragma unroll
        for (size_t k = 0; k < Count; k += 2) {
            x[k + 1] = rg_fused(of[1][1], x[k + 1], rg_fused(of[1][0], x[k], Real{0}));
            x[k] = rg_fused(of[0][0], x[k], Real{0});
        }
    }
};

// The bridge is made in passes of three levels. Any levels that are left over go in the first pass,
// which has the fewest spans.
RG_INLINE uint32_t rg_bridge_levels(const rg_stage &stage) {
    return stage.last_level + (stage.steps != uint64_t{1} << stage.last_level);
}
RG_INLINE uint32_t rg_first_pass_end(uint32_t levels) {
    return levels == 0 ? 0 : (levels - 1) % 3 + 1;
}

// A span is a node of the level at which a pass starts. The pass cuts it into up to eight pieces,
// which are numbered in the order of time. Piece 4 comes of the first split, pieces 2 and 6 of the
// next level, and the odd ones of the last. A span takes an odd number of vectors, so that adjacent
// threads read different banks.
template <class Real> struct alignas(16) rg_span {
    uint32_t places[8]; // of each piece's first step, within a path
    Real shares[8], spreads[8];
    uint32_t spare[4];

    // `x` comes with the span's increment and then the normals of its splits. A missing piece has
    // piece 0's place, so piece 0 must be stored last. Its split has a share of 1 and a spread of
    // 0, and so changes nothing.
    template <bool HasTimes> __device__ __forceinline__ void cut(Real (&x)[8]) const {
        x[0] = rg_product(spreads[0], x[0]);
#pragma unroll
        for (uint32_t half = 4; half > 0; half /= 2)
#pragma unroll
            for (uint32_t right = half; right < 8; right += 2 * half) {
                const Real whole = x[right - half];
                x[right - half] =
                    rg_fused(shares[right], whole, rg_product(spreads[right], x[right]));
                x[right] =
                    HasTimes ? rg_fused(spreads[right], whole, rg_product(-shares[right], x[right]))
                             : rg_difference(whole, x[right - half]);
            }
    }

    // Sets piece k of a span of the pass from `level` to `end`. For the root, piece 0's spread
    // turns the path's first normal into its increment.
    __device__ __forceinline__ void set_piece(const rg_stage &stage, uint32_t level, uint32_t end,
                                              uint32_t node, uint32_t k) {
        const uint32_t depth = k == 0 ? 0 : 2 - rg_lowest_bit(k);
        rg_subtree tree = {0, 0, 0, static_cast<uint32_t>(stage.steps)};
        while (tree.level < level)
            tree = rg_half_of(tree, node >> (level - 1 - tree.level) & 1);
        const uint32_t first_step = tree.first_step;
        while (tree.level < level + depth)
            tree = rg_half_of(tree, k >> (level + 2 - tree.level) & 1);
        const bool is_split = k > 0 && tree.level < end && tree.steps > 1;
        const rg_split split =
            rg_splits_of(stage)[is_split ? rg_normals_of(&stage, tree, tree.level).first : 0];
        places[k] = (is_split ? split.middle : first_step) * stage.factors;
        shares[k] = static_cast<Real>(is_split ? split.share : 1);
        spreads[k] = static_cast<Real>(is_split || (k == 0 && level == 0) ? split.spread
                                       : k == 0                           ? 1
                                                                          : 0);
    }
};

// The spans of the passes lie one after another. The longest bridge has passes from levels 0, 1, 4
// and 7.
template <class Real> struct rg_spans {
    static_assert(RG_ROWS_MAX_BRIDGED_STEPS == 1 << 10);
    rg_span<Real> of[1 + 2 + 16 + 128];

    __device__ __forceinline__ void copy_from(const rg_stage &stage) {
        const uint32_t levels = rg_bridge_levels(stage);
        rg_span<Real> *spans = of;
        for (uint32_t level = 0, end = rg_first_pass_end(levels); end <= levels;
             spans += 1U << level, level = end, end += 3)
            for (uint32_t piece = threadIdx.x; piece < 8U << level; piece += blockDim.x)
                spans[piece / 8].set_piece(stage, level, end, piece / 8, piece % 8);
    }
};

template <class Real> struct rg_stage_constants {
    rg_weights<Real> weights;
    rg_spans<Real> spans;

    __device__ __forceinline__ void copy_from(const rg_stage &stage) {
        if (stage.has_correlation)
            weights.copy_from(stage);
        if (stage.has_bridge)
            spans.copy_from(stage);
    }
};
