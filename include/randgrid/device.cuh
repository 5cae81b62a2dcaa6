// Draws a dataset's own values inside your kernels, for MRG32k3a recipes.
//
// The bits equal the dataset's whatever nvcc flags you use, short of --use_fast_math.
#ifndef RANDGRID_DEVICE_CUH
#define RANDGRID_DEVICE_CUH

#include <randgrid/maths/path_plan.h>
#include <randgrid/maths/value.h>
#include <randgrid/randgrid.h>

// Pass it to kernels by value (it is about 3 KB), or copy it to device memory. Only its nb, nt and
// np are for you to read.
typedef rg_path_plan randgrid_device_plan;

// One thread's place along a path.
typedef struct {
    rg_mrg_state state;
} randgrid_path;

static inline randgrid_status randgrid_device_plan_init(randgrid_device_plan *plan,
                                                        const randgrid_recipe *recipe) {
    return randgrid_device_plan_init_sized(plan, sizeof *plan, recipe);
}

// Path t + nt * b, below nb * nt, ready to give point `point`, below np.
static __device__ __forceinline__ randgrid_path randgrid_path_open(const randgrid_device_plan *plan,
                                                                   uint64_t path, uint64_t point) {
    const rg_mrg_state at_path = rg_mrg_skip_times(plan->origin, plan->paths, path);
    const randgrid_path opened = {rg_mrg_skip_times(at_path, plan->points, point)};
    return opened;
}

// The path's next value. Call the one for the recipe's type.
static __device__ __forceinline__ double randgrid_next_float64(const randgrid_device_plan *plan,
                                                               randgrid_path *path) {
    const rg_transform *transform = &plan->transform;
    const bool is_pair = transform->precision == RG_FLOAT64_PAIR;
    const uint32_t first = rg_mrg_draw(&path->state);
    return rg_value(transform->distribution, is_pair, transform, first,
                    is_pair ? rg_mrg_draw(&path->state) : 0);
}

static __device__ __forceinline__ float randgrid_next_float32(const randgrid_device_plan *plan,
                                                              randgrid_path *path) {
    return rg_valuef(plan->transform.distribution, &plan->transform, rg_mrg_draw(&path->state));
}

static __device__ __forceinline__ uint32_t randgrid_next_bits(const randgrid_device_plan *,
                                                              randgrid_path *path) {
    return rg_mrg_draw(&path->state);
}

#endif
