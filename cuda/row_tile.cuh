// A team's tile in shared memory, and the bridge and the correlation on it. Part of row_kernels.cu.
#pragma once

#include <type_traits>

#include "cuda/outputs.cuh"
#include "cuda/row_launch.h"
#include "cuda/row_stage.cuh"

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

    // A span of floats stays in registers from one path to the next. There are too few for a span
    // of doubles.
    typedef std::conditional_t<sizeof(Real) == sizeof(float), const rg_span<Real>,
                               const rg_span<Real> &>
        held_span;

    // Cuts one span of one factor into eight pieces, in registers. It does that for every
    // `path_step`th path from `path` on.
    template <bool HasTimes>
    __device__ __forceinline__ void cut_span(held_span span, uint32_t factor, uint32_t path,
                                             uint32_t path_step) const {
#pragma unroll 1
        for (; path < paths(); path += path_step) {
            const uint32_t origin = path * launch.np + factor;
            Real x[8];
#pragma unroll
            for (uint32_t k = 0; k < 8; k++)
                x[k] = at(origin + span.places[k]);
            span.template cut<HasTimes>(x);
#pragma unroll
            for (uint32_t k = 1; k <= 8; k++)
                at(origin + span.places[k % 8]) = x[k % 8];
        }
    }

    // In each pass the team takes as many paths side by side as it has threads for.
    template <bool HasTimes>
    __device__ __forceinline__ void bridge(const rg_span<Real> *spans) const {
        const uint32_t levels = rg_bridge_levels(launch.stage);
        for (uint32_t level = 0, end = rg_first_pass_end(levels); end <= levels;
             spans += 1U << level, level = end, end += 3) {
            const uint32_t fitting =
                rg_min_word(paths(), rg_quotient(launch.team_threads >> level, launch.factors));
            const uint32_t side_by_side = fitting > 0 ? fitting : 1;
#pragma unroll 1
            for (uint32_t item = member; item < side_by_side * launch.factors.d << level;
                 item += launch.team_threads) {
                const uint32_t number = rg_quotient(item, launch.factors);
                cut_span<HasTimes>(spans[number & ((1U << level) - 1)],
                                   item - number * launch.factors.d, number >> level, side_by_side);
            }
            wait_for_team();
        }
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
