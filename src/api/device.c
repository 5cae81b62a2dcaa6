// The public functions for the GPU. Each checks its arguments and hands over.
// A fill's name is in parentheses because the public header also has a macro of that name.
#include <randgrid/randgrid.h>

#include <stdlib.h>

#include "api/handles.h"
#include "cuda/gpu.h"
#include "maths/kernel_plans.h"

struct randgrid_prepared {
    rg_gpu_plan on_gpu;
    uint32_t type;
};

randgrid_status(randgrid_fill_device)(const randgrid_recipe *recipe, uint64_t first, uint64_t count,
                                      void *device_values, void *stream) {
    RG_PLAN(plan);
    RG_TRY(rg_plan_make(recipe, &plan));
    RG_TRY(rg_check_range(&plan, (rg_run){first, count}, device_values));
    const rg_box box = rg_box_of_run((rg_run){first, count});
    return count == 0 ? RANDGRID_OK : rg_gpu_fill(&plan, &box, device_values, stream);
}

randgrid_status(randgrid_fill_box_device)(const randgrid_recipe *recipe, const randgrid_box *box,
                                          void *device_array, void *stream) {
    RG_PLAN(plan);
    rg_box checked;
    RG_TRY(rg_plan_make(recipe, &plan));
    RG_TRY(rg_check_box(&plan, box, device_array, &checked));
    return checked.line.count == 0 ? RANDGRID_OK
                                   : rg_gpu_fill(&plan, &checked, device_array, stream);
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
    if (status != RANDGRID_OK) {
        free(made);
        return status;
    }
    made->type = recipe->type;
    *prepared = made;
    return RANDGRID_OK;
}

randgrid_status randgrid_prepared_check_array(const randgrid_prepared *prepared,
                                              randgrid_type type) {
    return prepared ? rg_check_array_type(prepared->type, type)
                    : RG_REFUSAL("the prepared recipe is NULL");
}

randgrid_status(randgrid_prepared_fill)(const randgrid_prepared *prepared, uint64_t first,
                                        uint64_t count, void *device_values, void *stream) {
    if (!prepared)
        return RG_REFUSAL("the prepared recipe is NULL");
    const rg_run range = {first, count};
    RG_TRY(rg_check_range(&prepared->on_gpu.plan, range, device_values));
    const rg_box box = rg_box_of_run(range);
    return count == 0 ? RANDGRID_OK
                      : rg_gpu_prepared_fill(&prepared->on_gpu, &box, device_values, stream);
}

randgrid_status(randgrid_prepared_fill_box)(const randgrid_prepared *prepared,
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

randgrid_status(randgrid_prepared_fill_paths)(const randgrid_prepared *prepared,
                                              const uint64_t *device_ids, uint64_t id_count,
                                              uint64_t first_point, uint64_t point_count,
                                              void *device_values, void *stream) {
    if (!prepared)
        return RG_REFUSAL("the prepared recipe is NULL");
    const rg_path_list list = {device_ids, id_count, {first_point, point_count}};
    RG_TRY(rg_check_list(&prepared->on_gpu.plan, &list, device_values));
    return id_count == 0 || point_count == 0
               ? RANDGRID_OK
               : rg_gpu_prepared_fill_paths(&prepared->on_gpu, &list, device_values, stream);
}

void randgrid_prepared_close(randgrid_prepared *prepared) {
    if (prepared)
        rg_gpu_release(&prepared->on_gpu);
    free(prepared);
}

// A user's kernel draws one value after another, so it cannot apply a bridge or a correlation.
static randgrid_status check_suits_kernel(const void *plan, const randgrid_prepared *prepared,
                                          const rg_generator *generator, const char *plan_type) {
    if (!plan || !prepared)
        return RG_REFUSAL("the plan or the prepared recipe is NULL");
    const rg_plan *whole = &prepared->on_gpu.plan;
    if (whole->stage.factors)
        return RG_FAIL(RANDGRID_UNSUPPORTED,
                       "a %s holds no --bridge or --correlation: use randgrid_prepared_fill()",
                       plan_type);
    if (whole->generator != generator)
        return RG_FAIL(RANDGRID_UNSUPPORTED, "a %s holds only %s, not %s", plan_type,
                       generator->name, whole->generator->name);
    return RANDGRID_OK;
}

randgrid_status randgrid_philox_plan_init(randgrid_philox_plan *plan,
                                          const randgrid_prepared *prepared) {
    RG_TRY(check_suits_kernel(plan, prepared, &rg_philox4x32_10, "randgrid_philox_plan"));
    const rg_plan *whole = &prepared->on_gpu.plan;
    if (RG_IS_VERSION_1_KIND(whole->mapping.transform.kind))
        return RG_FAIL(RANDGRID_UNSUPPORTED,
                       "a randgrid_philox_plan holds no normals or exponentials of "
                       "--sequence-version 1: draw them with <randgrid/draw.h>");
    const rg_philox_grid grid = whole->grid.philox;
    *plan = (randgrid_philox_plan){grid.nb, grid.nt, grid.np, grid, whole->mapping};
    return RANDGRID_OK;
}

randgrid_status randgrid_device_plan_init(randgrid_device_plan *plan,
                                          const randgrid_prepared *prepared) {
    RG_TRY(check_suits_kernel(plan, prepared, &rg_mrg32k3a, "randgrid_device_plan"));
    const rg_plan *whole = &prepared->on_gpu.plan;
    const rg_mrg_grid grid = whole->grid.mrg;
    *plan = (randgrid_device_plan){.nb = grid.nb,
                                   .nt = grid.nt,
                                   .np = grid.np,
                                   .mapping = whole->mapping,
                                   .origin = grid.origin};
    rg_mrg_powers_of(grid.path_draws, RG_DEVICE_PLAN_POWERS, plan->paths);
    rg_mrg_powers_of(grid.draws_per_value, RG_DEVICE_PLAN_POWERS, plan->points);
    return RANDGRID_OK;
}
