// The public functions for the GPU. Each checks its arguments and hands over.
#include <randgrid/randgrid.h>

#include <stdlib.h>

#include "api/checks.h"
#include "cuda/gpu.h"
#include "maths/path_plan.h"
#include "maths/philox_plan.h"

struct randgrid_prepared {
    rg_gpu_plan on_gpu;
};

randgrid_status randgrid_fill_device(const randgrid_recipe *recipe, uint64_t first, uint64_t count,
                                     void *device_values, void *stream) {
    RG_PLAN(plan);
    RG_TRY(rg_plan_make(recipe, &plan));
    RG_TRY(rg_check_range(&plan, (rg_run){first, count}, device_values));
    const rg_box box = rg_box_of_run((rg_run){first, count});
    return count == 0 ? RANDGRID_OK : rg_gpu_fill(&plan, &box, device_values, stream);
}

randgrid_status randgrid_fill_box_device(const randgrid_recipe *recipe, const randgrid_box *box,
                                         void *device_array, void *stream) {
    RG_PLAN(plan);
    rg_box checked;
    RG_TRY(rg_plan_make(recipe, &plan));
    RG_TRY(rg_check_box(&plan, box, device_array, &checked));
    return checked.line.count == 0 ? RANDGRID_OK
                                   : rg_gpu_fill(&plan, &checked, device_array, stream);
}

// Kernels that users have compiled hold release 1's arithmetic, and would give wrong values without
// a word for anything else. So this names what they can do, and never grows.
static bool suits_path_plan(const rg_plan *plan) {
    return plan->generator == &rg_mrg32k3a && plan->sequence_version == 1 &&
           plan->mapping.transform.distribution <= RANDGRID_BITS;
}

randgrid_status randgrid_device_plan_init_sized(void *plan, size_t plan_size,
                                                const randgrid_recipe *recipe) {
    _Static_assert(sizeof(rg_path_plan) == 3088, "programs already built hold this layout");
    RG_PLAN(whole);
    RG_TRY(rg_plan_make(recipe, &whole));
    if (!plan || plan_size != sizeof(rg_path_plan))
        return RG_REFUSAL("the plan is NULL, or from a newer randgrid than " RANDGRID_VERSION);
    if (!suits_path_plan(&whole))
        return RG_FAIL(RANDGRID_UNSUPPORTED,
                       "a randgrid_device_plan holds only mrg32k3a in sequence version 1: for this "
                       "recipe use randgrid_fill_device(), or philox with <randgrid/philox.cuh>");
    const rg_mrg_grid grid = whole.grid.mrg;
    rg_path_plan *made = plan;
    *made = (rg_path_plan){.nb = grid.nb,
                           .nt = grid.nt,
                           .np = grid.np,
                           .transform = whole.mapping.transform,
                           .origin = grid.origin};
    rg_mrg_powers_of(grid.path_draws, RG_PATH_PLAN_POWERS, made->paths);
    rg_mrg_powers_of(grid.draws_per_value, RG_PATH_PLAN_POWERS, made->points);
    return RANDGRID_OK;
}

randgrid_status randgrid_prepare_device(const randgrid_recipe *recipe,
                                        randgrid_prepared **prepared) {
    if (!prepared)
        return RG_REFUSAL("the pointer to the prepared recipe is NULL");
    *prepared = NULL;
    RG_PLAN(plan);
    RG_TRY(rg_plan_make(recipe, &plan));
    randgrid_prepared *made = malloc(sizeof *made);
    const randgrid_status status = made ? rg_gpu_prepare(&plan, &made->on_gpu) : RG_NO_MEMORY();
    if (status == RANDGRID_OK)
        *prepared = made;
    else
        free(made);
    return status;
}

randgrid_status randgrid_prepared_fill(const randgrid_prepared *prepared, uint64_t first,
                                       uint64_t count, void *device_values, void *stream) {
    if (!prepared)
        return RG_REFUSAL("the prepared recipe is NULL");
    const rg_run range = {first, count};
    RG_TRY(rg_check_range(&prepared->on_gpu.plan, range, device_values));
    const rg_box box = rg_box_of_run(range);
    return count == 0 ? RANDGRID_OK
                      : rg_gpu_prepared_fill(&prepared->on_gpu, &box, device_values, stream);
}

randgrid_status randgrid_prepared_fill_box(const randgrid_prepared *prepared,
                                           const randgrid_box *box, void *device_array,
                                           void *stream) {
    if (!prepared)
        return RG_REFUSAL("the prepared recipe is NULL");
    rg_box checked;
    RG_TRY(rg_check_box(&prepared->on_gpu.plan, box, device_array, &checked));
    return checked.line.count == 0
               ? RANDGRID_OK
               : rg_gpu_prepared_fill(&prepared->on_gpu, &checked, device_array, stream);
}

void randgrid_prepared_close(randgrid_prepared *prepared) {
    if (prepared)
        rg_gpu_release(&prepared->on_gpu);
    free(prepared);
}

// As with the path plan, this names what the kernels of layout 1 can do.
static bool suits_philox_plan(const rg_plan *plan) {
    const uint32_t kind = plan->mapping.transform.distribution;
    return plan->generator == &rg_philox4x32_10 && plan->sequence_version == 2 &&
           (kind == RANDGRID_UNIFORM || kind == RANDGRID_BITS || kind >= RG_INTEGER_KIND);
}

randgrid_status randgrid_philox_plan_init_layout(void *plan, uint32_t layout,
                                                 const randgrid_prepared *prepared) {
    _Static_assert(sizeof(rg_philox_plan) == 320, "programs already built hold this layout");
    if (!plan || !prepared)
        return RG_REFUSAL("the plan or the prepared recipe is NULL");
    if (layout != RG_PHILOX_PLAN_LAYOUT)
        return RG_REFUSAL("the plan is from a newer randgrid than " RANDGRID_VERSION);
    const rg_plan *whole = &prepared->on_gpu.plan;
    if (whole->stage.factors)
        return RG_FAIL(RANDGRID_UNSUPPORTED, "a randgrid_philox_plan holds no --bridge or "
                                             "--correlation: use randgrid_prepared_fill()");
    if (!suits_philox_plan(whole))
        return RG_FAIL(RANDGRID_UNSUPPORTED, "a randgrid_philox_plan holds only philox, not %s",
                       whole->generator->name);
    const rg_philox_grid grid = whole->grid.philox;
    *(rg_philox_plan *)plan = (rg_philox_plan){grid.nb, grid.nt, grid.np, grid, whole->mapping};
    return RANDGRID_OK;
}
