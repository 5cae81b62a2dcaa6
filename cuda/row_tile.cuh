// A team's tile in shared memory, and the bridge and the correlation on it. Part of row_kernels.cu.
#pragma once

#include "cuda/outputs.cuh"
#include "cuda/reals.cuh"
#include "cuda/row_kernels.h"
#include "cuda/stage_kernels.h"

// A copy of the Cholesky factor in shared memory. Its rows have a fixed length, so that a thread
// finds each weight at a constant place and can load several at once.
template <class Real> struct alignas(16) rg_weights {
    Real of[RG_FEW_FACTORS][RG_FEW_FACTORS];

    // The threads of a block must pass a barrier after this.
    __device__ __forceinline__ void copy_from(const rg_stage &stage) {
        const uint32_t f = threadIdx.x % RG_FEW_FACTORS, g = threadIdx.x / RG_FEW_FACTORS;
        if (stage.has_correlation && g <= f && f < stage.factors)
            of[f][g] = rg_columns_of<Real>(stage)[g * stage.factors + f];
    }
};

// The tile's paths lie end to end, as they do in global memory. One spare element follows every 128
// bytes. Threads whose elements are a power of two apart then use different banks.
template <class Real> struct rg_row_tile {
    static constexpr uint32_t WIDTH = RG_COLUMN_BYTES / sizeof(Real), PER_LINE = 128 / sizeof(Real);
    static constexpr uint32_t ELEMENTS_PER_WARP =
        32 * RG_PATHS_PER_THREAD * WIDTH / PER_LINE * (PER_LINE + 1);

    const rg_rows_launch &launch;
    Real *elements;
    uint32_t team, member;

    __device__ __forceinline__ Real &at(uint32_t place) const {
        return elements[place + place / PER_LINE];
    }
    __device__ __forceinline__ uint32_t paths() const {
        return RG_PATHS_PER_THREAD * launch.team_rows;
    }
    __device__ __forceinline__ void wait_for_team() const {
        rg_sync_team(1 + team, launch.team_threads);
    }

    // Returns where in its path a normal is to be put. A split's normal is kept where the split
    // will put its right half, so that the bridge works in place.
    __device__ __forceinline__ uint32_t place_of_normal(uint32_t point) const {
        if (!launch.stage.has_bridge || point >= launch.np)
            return point;
        const uint32_t split = rg_quotient(point, launch.factors);
        return point + (rg_splits_of(launch.stage)[split].middle - split) * launch.factors.d;
    }

    // Splits the increment of a span over `Depth` levels, and stores the pieces. The span is node i
    // of level d, and `number` is 2^d + i. `origin` is the place of step 0 of the same path and
    // factor.
    //
    // On the bridge's last level only the spans of two steps have a split, and those splits are
    // numbered without gaps. For a span of one step, the same formula finds the split of a later
    // span.
    template <uint32_t Depth>
    __device__ __forceinline__ void split_span(uint32_t origin, uint32_t number,
                                               uint32_t first_step, Real whole) const {
        if constexpr (Depth > 0) {
            const uint32_t last_nodes = 1U << launch.stage.last_level;
            const bool is_last = Depth == 1 && number >= last_nodes;
            const rg_split split =
                rg_splits_of(launch.stage)[is_last ? 2 * last_nodes + first_step - number : number];
            Real &right = at(origin + split.middle * launch.factors.d);
            if (Depth > 1 || split.left == first_step) {
                const Real left = rg_left_half(split, whole, right);
                split_span<Depth - 1>(origin, 2 * number + 1, split.middle,
                                      rg_difference(whole, left));
                whole = left;
            }
            split_span<Depth - 1>(origin, 2 * number, first_step, whole);
        } else {
            at(origin + first_step * launch.factors.d) = whole;
        }
    }

    // A thread takes one span of one path and factor from `level` through `Depth` levels, in
    // registers.
    template <uint32_t Depth> __device__ __forceinline__ void split_spans(uint32_t level) const {
#pragma unroll 1
        for (uint32_t item = member; item < paths() * launch.factors.d << level;
             item += launch.team_threads) {
            const uint32_t span = rg_quotient(item, launch.factors);
            const uint32_t number = (span & ((1U << level) - 1)) | 1U << level;
            const uint32_t origin = (span >> level) * launch.np + item - span * launch.factors.d;
            const uint32_t first_step = level == 0 ? 0 : rg_splits_of(launch.stage)[number].left;
            const Real held = at(origin + first_step * launch.factors.d);
            split_span<Depth>(origin, number, first_step,
                              level == 0 ? rg_whole_path(launch.stage, held) : held);
        }
        wait_for_team();
    }

    // The levels go three at a time. Any that are left over go first, where there are the fewest
    // spans.
    __device__ __forceinline__ void bridge() const {
        const rg_stage &stage = launch.stage;
        const uint32_t levels = stage.last_level + (stage.steps != uint64_t{1} << stage.last_level);
        if (levels == 0)
            split_spans<0>(0);
        else if (levels % 3 == 1)
            split_spans<1>(0);
        else if (levels % 3 == 2)
            split_spans<2>(0);
        for (uint32_t level = levels % 3; level < levels; level += 3)
            split_spans<3>(level);
    }

    // A thread takes one step's factors at a time.
    __device__ __forceinline__ void correlate(const rg_weights<Real> &weights) const {
        const uint32_t factors = launch.factors.d;
#pragma unroll 1
        for (uint32_t first = member * factors; first < paths() * launch.np;
             first += launch.team_threads * factors) {
            Real x[RG_FEW_FACTORS];
#pragma unroll
            for (uint32_t f = 0; f < RG_FEW_FACTORS; f++) {
                if (f == factors)
                    break;
                Real &element = at(first + f);
                x[f] = element;
                Real sum = 0;
#pragma unroll
                for (uint32_t g = 0; g <= f; g++)
                    sum = rg_fused(weights.of[f][g], x[g], sum);
                element = sum;
            }
        }
        wait_for_team();
    }

    // Calls use(place, vector) for this thread's share of the tile's vectors. The elements of an
    // aligned vector are never parted by a spare one.
    template <class Use> __device__ __forceinline__ void for_each_vector(Use use) const {
#pragma unroll
        for (uint32_t turn = 0; turn < RG_PATHS_PER_THREAD; turn++) {
            const uint32_t place = (member + turn * launch.team_threads) * WIDTH;
            if (place >= paths() * launch.np)
                break;
            const Real *held = &at(place);
            rg_vector<Real, WIDTH> vector;
#pragma unroll
            for (uint32_t k = 0; k < WIDTH; k++)
                vector.of[k] = held[k];
            use(place, vector);
        }
    }
};
