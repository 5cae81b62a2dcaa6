// Draws a Philox dataset's own values inside your kernels, four at a time.
//
// The bits equal the dataset's whatever nvcc flags you use, short of --use_fast_math.
#ifndef RANDGRID_PHILOX_CUH
#define RANDGRID_PHILOX_CUH

#include <randgrid/maths/kernel_plans.h>
#include <randgrid/maths/mapped.h>
#include <randgrid/maths/search.h>
#include <randgrid/randgrid.h>

// Make a randgrid_philox_plan with randgrid_philox_plan_init(), and pass it to kernels by value.
// Only its nb, nt and np are for you to read.

// One thread's place along a path.
typedef struct {
    rg_philox_place place;
    rg_philox_block held; // the block before the place's, where the path starts inside one
} randgrid_philox_path;

template <class T> struct randgrid_four { T value[4]; };

// Path t + nt * b, below nb * nt, ready to give point `point`.
static __device__ __forceinline__ randgrid_philox_path
randgrid_philox_open(const randgrid_philox_plan *plan, uint64_t path, uint64_t point) {
    randgrid_philox_path opened = {rg_philox_locate(&plan->grid, path, point), {{0, 0, 0, 0}}};
    if (opened.place.phase != 0)
        opened.held = rg_philox(&plan->grid.keys, opened.place.substream, opened.place.block++);
    return opened;
}

// The path's next four values. Call the one for the recipe's type. Any that lie past point np - 1
// are not the dataset's.
static __device__ __forceinline__ randgrid_four<uint32_t>
randgrid_philox_next_bits(const randgrid_philox_plan *plan, randgrid_philox_path *path) {
    rg_philox_block draws = rg_philox(&plan->grid.keys, path->place.substream, path->place.block++);
    if (path->place.phase != 0) {
        const rg_philox_block earlier = path->held;
        path->held = draws;
        draws = rg_philox_straddle(earlier, draws, path->place.phase);
    }
    return {{draws.word[0], draws.word[1], draws.word[2], draws.word[3]}};
}

// As constants, the range of the draws costs nothing.
static __device__ __forceinline__ rg_mapping rg_philox_mapping(const randgrid_philox_plan *plan) {
    rg_mapping mapping = plan->mapping;
    const rg_draw_range words = RG_WORD_RANGE;
    mapping.transform.range = words;
    return mapping;
}

// The float functions can be told the recipe's distribution, as in
// randgrid_philox_next_float32<RANDGRID_NORMAL>. That leaves out the code for a user's table, whose
// registers slow a kernel down.
enum { RG_ANY_DISTRIBUTION = -1 };

template <int Distribution>
static __device__ __forceinline__ bool rg_philox_is_tabulated(const rg_mapping *mapping) {
    return (Distribution == RG_ANY_DISTRIBUTION || Distribution == RANDGRID_TABULATED ||
            Distribution == RANDGRID_HISTOGRAM) &&
           mapping->transform.kind == RG_SEGMENT_KIND;
}

// Out of line, so that its length costs the other distributions little.
static __device__ __attribute__((noinline, unused)) float rg_philox_tabulated(rg_table table,
                                                                              uint32_t draw) {
    const rg_mapping mapping = {{RG_SEGMENT_KIND, RG_FLOAT32, RG_WORD_RANGE, {}}, table};
    return rg_narrow(
        rg_searched_real(false, &mapping, draw, rg_fraction(&mapping.transform.range, draw)));
}

template <int Distribution = RG_ANY_DISTRIBUTION>
static __device__ __forceinline__ randgrid_four<float>
randgrid_philox_next_float32(const randgrid_philox_plan *plan, randgrid_philox_path *path) {
    const rg_mapping mapping = rg_philox_mapping(plan);
    const randgrid_four<uint32_t> draws = randgrid_philox_next_bits(plan, path);
    randgrid_four<float> next;
    if (mapping.transform.kind == RG_TABLE_KIND)
        for (int k = 0; k < 4; k++)
            next.value[k] = rg_mappedf(RG_TABLE_KIND, &mapping, draws.value[k]);
    else if (rg_philox_is_tabulated<Distribution>(&mapping))
        for (int k = 0; k < 4; k++)
            next.value[k] = rg_philox_tabulated(mapping.table, draws.value[k]);
    else
        for (int k = 0; k < 4; k++)
            next.value[k] = rg_mappedf(RANDGRID_UNIFORM, &mapping, draws.value[k]);
    return next;
}

// Four values of one draw or of two, each by of(mapping, is_pair, first, second).
template <class T, class Of>
static __device__ __forceinline__ randgrid_four<T>
rg_philox_next(const randgrid_philox_plan *plan, randgrid_philox_path *path, Of of) {
    const rg_mapping mapping = rg_philox_mapping(plan);
    const randgrid_four<uint32_t> draws = randgrid_philox_next_bits(plan, path);
    randgrid_four<T> next;
    if (plan->grid.draws_per_value == 1) {
        for (int k = 0; k < 4; k++)
            next.value[k] = static_cast<T>(of(&mapping, false, draws.value[k], 0));
        return next;
    }
    const randgrid_four<uint32_t> more = randgrid_philox_next_bits(plan, path);
    for (size_t k = 0; k < 2; k++) {
        next.value[k] =
            static_cast<T>(of(&mapping, true, draws.value[2 * k], draws.value[2 * k + 1]));
        next.value[k + 2] =
            static_cast<T>(of(&mapping, true, more.value[2 * k], more.value[2 * k + 1]));
    }
    return next;
}

template <int Distribution> struct rg_philox_real {
    __device__ __forceinline__ double operator()(const rg_mapping *mapping, bool is_pair,
                                                 uint32_t first, uint32_t second) const {
        if (mapping->transform.kind == RG_TABLE_KIND)
            return rg_mapped(RG_TABLE_KIND, is_pair, mapping, first, second);
        if (rg_philox_is_tabulated<Distribution>(mapping))
            return rg_searched_real(is_pair, mapping, first,
                                    rg_float64_fraction(is_pair, mapping, first, second));
        return rg_mapped(RANDGRID_UNIFORM, is_pair, mapping, first, second);
    }
};

struct rg_philox_integer {
    __device__ __forceinline__ int64_t operator()(const rg_mapping *mapping, bool is_pair,
                                                  uint32_t first, uint32_t second) const {
        return rg_searched_integer(is_pair, mapping, first,
                                   rg_float64_fraction(is_pair, mapping, first, second));
    }
};

template <int Distribution = RG_ANY_DISTRIBUTION>
static __device__ __forceinline__ randgrid_four<double>
randgrid_philox_next_float64(const randgrid_philox_plan *plan, randgrid_philox_path *path) {
    return rg_philox_next<double>(plan, path, rg_philox_real<Distribution>());
}

static __device__ __forceinline__ randgrid_four<int64_t>
randgrid_philox_next_int64(const randgrid_philox_plan *plan, randgrid_philox_path *path) {
    return rg_philox_next<int64_t>(plan, path, rg_philox_integer());
}

static __device__ __forceinline__ randgrid_four<int32_t>
randgrid_philox_next_int32(const randgrid_philox_plan *plan, randgrid_philox_path *path) {
    return rg_philox_next<int32_t>(plan, path, rg_philox_integer());
}

#endif
