// Draws a dataset's own values inside your kernels, for MRG32k3a recipes.
//
// The bits equal the dataset's whatever nvcc flags you use, short of --use_fast_math.
#ifndef RANDGRID_DEVICE_CUH
#define RANDGRID_DEVICE_CUH

#include <randgrid/maths/kernel_plans.h>
#include <randgrid/maths/mapped.h>
#include <randgrid/maths/search.h>
#include <randgrid/randgrid.h>

// Make a randgrid_device_plan with randgrid_device_plan_init(). Pass it to kernels by value (it is
// about 3 KB), or copy it to device memory. Only its nb, nt and np are for you to read.

// One thread's place along a path.
typedef struct {
    rg_mrg_state state;
} randgrid_path;

// Path t + nt * b, below nb * nt, ready to give point `point`, below np.
static __device__ __forceinline__ randgrid_path randgrid_path_open(const randgrid_device_plan *plan,
                                                                   uint64_t path, uint64_t point) {
    const rg_mrg_state at_path = rg_mrg_skip_times(plan->origin, plan->paths, path);
    const randgrid_path opened = {rg_mrg_skip_times(at_path, plan->points, point)};
    return opened;
}

// The path's next value. Call the function for the recipe's type.
static __device__ __forceinline__ double randgrid_next_float64(const randgrid_device_plan *plan,
                                                               randgrid_path *path) {
    const rg_mapping *mapping = &plan->mapping;
    const bool is_pair = RG_IS_PAIR(mapping->transform.precision);
    const uint32_t first = rg_mrg_draw(&path->state);
    const uint32_t second = is_pair ? rg_mrg_draw(&path->state) : 0;
    if (mapping->transform.kind == RG_SEGMENT_KIND)
        return rg_searched_real(is_pair, mapping, first,
                                rg_float64_fraction(is_pair, mapping, first, second));
    return rg_mapped(mapping->transform.kind, is_pair, mapping, first, second);
}

static __device__ __forceinline__ float randgrid_next_float32(const randgrid_device_plan *plan,
                                                              randgrid_path *path) {
    const rg_mapping *mapping = &plan->mapping;
    const uint32_t draw = rg_mrg_draw(&path->state);
    if (mapping->transform.kind == RG_SEGMENT_KIND)
        return rg_narrow(
            rg_searched_real(false, mapping, draw, rg_fraction(&mapping->transform.range, draw)));
    return rg_mappedf(mapping->transform.kind, mapping, draw);
}

static __device__ __forceinline__ int64_t randgrid_next_int64(const randgrid_device_plan *plan,
                                                              randgrid_path *path) {
    const rg_mapping *mapping = &plan->mapping;
    const bool is_pair = RG_IS_PAIR(mapping->transform.precision);
    const uint32_t first = rg_mrg_draw(&path->state);
    const uint32_t second = is_pair ? rg_mrg_draw(&path->state) : 0;
    return rg_searched_integer(is_pair, mapping, first,
                               rg_float64_fraction(is_pair, mapping, first, second));
}

static __device__ __forceinline__ int32_t randgrid_next_int32(const randgrid_device_plan *plan,
                                                              randgrid_path *path) {
    return static_cast<int32_t>(randgrid_next_int64(plan, path));
}

static __device__ __forceinline__ uint32_t randgrid_next_bits(const randgrid_device_plan *,
                                                              randgrid_path *path) {
    return rg_mrg_draw(&path->state);
}

#endif
