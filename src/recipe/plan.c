#include "recipe/plan.h"

#include "recipe/recipe.h"

randgrid_status rg_plan_make(const randgrid_recipe *given, rg_plan *plan) {
    randgrid_recipe recipe;
    RG_TRY(rg_recipe_resolve(given, &recipe));
    *plan = (rg_plan){.layout = rg_layout_of(&recipe),
                      .sequence_version = recipe.sequence_version,
                      .generator = rg_generator_of(&recipe)};
    plan->generator->locate(&recipe, &plan->layout, &plan->grid);
    return rg_recipe_mapping(&recipe, &plan->mapping);
}
