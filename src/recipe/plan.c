#include "recipe/plan.h"

#include "distributions/table_cache.h"
#include "recipe/shape.h"
#include "recipe/streams.h"

randgrid_status rg_plan_make(const randgrid_recipe *given, rg_plan *plan) {
    randgrid_recipe recipe;
    *plan = (rg_plan){0};
    RG_TRY(rg_recipe_settle(given, &recipe));
    *plan = (rg_plan){.layout = rg_layout_of(&recipe),
                      .axes = rg_recipe_axes(&recipe),
                      .sequence_version = recipe.sequence_version,
                      .generator = rg_generator_of(&recipe)};
    recipe.seed = rg_working_seed(&recipe);
    plan->generator->locate(&recipe, &plan->layout, &plan->grid);
    return rg_recipe_mapping(&recipe, &plan->mapping);
}

void rg_plan_release(rg_plan *plan) { rg_table_release(&plan->mapping); }
