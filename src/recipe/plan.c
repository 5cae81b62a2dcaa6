#include "recipe/plan.h"

#include "base/table_cache.h"
#include "recipe/paths.h"
#include "recipe/resolve.h"
#include "recipe/shape.h"
#include "recipe/streams.h"

static randgrid_status take_tables(const randgrid_recipe *recipe, rg_plan *plan) {
    RG_TRY(rg_recipe_mapping(recipe, &plan->mapping));
    RG_TRY(rg_stage_make(recipe, &plan->mapping.transform, &plan->stage));
    return plan->generator->tabulate ? plan->generator->tabulate(recipe, &plan->generator_table)
                                     : RANDGRID_OK;
}

// This replaces the recipe's seed by its working seed, which is what a generator is to be given.
static randgrid_status make_from_copy(randgrid_recipe *recipe, rg_plan *plan) {
    *plan = (rg_plan){.layout = rg_layout_of(recipe),
                      .axes = rg_recipe_axes(recipe),
                      .sequence_version = recipe->sequence_version,
                      .generator = rg_generator_of(recipe)};
    recipe->seed = rg_working_seed(recipe);
    plan->generator->locate(recipe, &plan->layout, &plan->grid);
    const randgrid_status status = take_tables(recipe, plan);
    if (status != RANDGRID_OK)
        rg_plan_release(plan);
    return status;
}

randgrid_status rg_plan_make(const randgrid_recipe *given, rg_plan *plan) {
    randgrid_recipe recipe;
    *plan = (rg_plan){0};
    RG_TRY(rg_recipe_resolve_fields(given, &recipe));
    return make_from_copy(&recipe, plan);
}

randgrid_status rg_plan_of_resolved(const randgrid_recipe *resolved, rg_plan *plan) {
    randgrid_recipe recipe = *resolved;
    return make_from_copy(&recipe, plan);
}

void rg_plan_release(rg_plan *plan) {
    for (int k = 0; k < RG_PLAN_TABLES; k++)
        rg_table_release(rg_plan_table(plan, k));
}
