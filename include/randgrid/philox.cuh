// Draws a Philox dataset's own values inside your kernels, four at a time.
//
// The bits equal the dataset's whatever nvcc flags you use, short of --use_fast_math.
#ifndef RANDGRID_PHILOX_CUH
#define RANDGRID_PHILOX_CUH

#include <randgrid/maths/mapped.h>
#include <randgrid/maths/philox_plan.h>
#include <randgrid/randgrid.h>

// Pass it to kernels by value. Only its nb, nt and np are for you to read. It is valid on the
// prepared recipe's device, until that is closed.
typedef rg_philox_plan randgrid_philox_plan;

static inline randgrid_status randgrid_philox_plan_init(randgrid_philox_plan *plan,
                                                        const randgrid_prepared *prepared) {
    return randgrid_philox_plan_init_layout(plan, RG_PHILOX_PLAN_LAYOUT, prepared);
}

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

static __device__ __forceinline__ randgrid_four<float>
randgrid_philox_next_float32(const randgrid_philox_plan *plan, randgrid_philox_path *path) {
    const rg_mapping mapping = rg_philox_mapping(plan);
    const randgrid_four<uint32_t> draws = randgrid_philox_next_bits(plan, path);
    randgrid_four<float> next;
    if (mapping.transform.distribution == RG_TABLE_KIND)
        for (int k = 0; k < 4; k++)
            next.value[k] = rg_mappedf(RG_TABLE_KIND, &mapping, draws.value[k]);
    else
        for (int k = 0; k < 4; k++)
            next.value[k] = rg_mappedf(RANDGRID_UNIFORM, &mapping, draws.value[k]);
    return next;
}

static __device__ __forceinline__ double rg_philox_float64(const rg_mapping *mapping, bool is_pair,
                                                           uint32_t first, uint32_t second) {
    return mapping->transform.distribution == RG_TABLE_KIND
               ? rg_mapped(RG_TABLE_KIND, is_pair, mapping, first, second)
               : rg_mapped(RANDGRID_UNIFORM, is_pair, mapping, first, second);
}

static __device__ __forceinline__ randgrid_four<double>
randgrid_philox_next_float64(const randgrid_philox_plan *plan, randgrid_philox_path *path) {
    const rg_mapping mapping = rg_philox_mapping(plan);
    const randgrid_four<uint32_t> draws = randgrid_philox_next_bits(plan, path);
    randgrid_four<double> next;
    if (mapping.transform.precision != RG_FLOAT64_PAIR) {
        for (int k = 0; k < 4; k++)
            next.value[k] = rg_philox_float64(&mapping, false, draws.value[k], 0);
        return next;
    }
    const randgrid_four<uint32_t> more = randgrid_philox_next_bits(plan, path);
    for (size_t k = 0; k < 2; k++) {
        next.value[k] =
            rg_philox_float64(&mapping, true, draws.value[2 * k], draws.value[2 * k + 1]);
        next.value[k + 2] =
            rg_philox_float64(&mapping, true, more.value[2 * k], more.value[2 * k + 1]);
    }
    return next;
}

#endif
