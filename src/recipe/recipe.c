#include "recipe/recipe.h"

#include <math.h>

uint32_t rg_types_giving(rg_number_kind kind) {
    uint32_t which = 0;
    for (uint32_t type = 0; type < RG_TYPE_COUNT; type++)
        which |= rg_types[type].kind == kind ? 1U << type : 0;
    return which;
}

randgrid_recipe rg_recipe_default(uint32_t generator, uint32_t distribution) {
    randgrid_recipe recipe = {.generator = generator, .distribution = distribution};
    RG_EACH_FIELD (field)
        if (field->offset != offsetof(randgrid_recipe, generator) &&
            field->offset != offsetof(randgrid_recipe, distribution))
            rg_field_reset(field, &recipe);
    if (distribution < RG_DISTRIBUTION_COUNT)
        recipe.type = (uint32_t)__builtin_ctz(rg_types_giving(rg_distribution_of(&recipe)->gives));
    return recipe;
}

randgrid_status rg_recipe_check_initialised(const randgrid_recipe *recipe) {
    if (!recipe)
        return RG_REFUSAL("the recipe is NULL");
    if (recipe->sequence_version == 0)
        return RG_BAD_RECIPE("the recipe was not set up by randgrid_recipe_init(): its "
                             "sequence_version is 0");
    return RANDGRID_OK;
}

void rg_recipe_take_examples(randgrid_recipe *recipe, bool all) {
    const rg_choice distribution = rg_field_named("distribution")->choices(recipe->distribution);
    RG_EACH_FIELD (field) {
        const rg_parameter *parameter = rg_field_parameter(field, distribution);
        if (!parameter || field->is_optional || (!all && isfinite(parameter->default_value)))
            continue;
        if (field->kind == RG_FIELD_NUMBERS)
            *(randgrid_numbers *)rg_field_in(field, recipe) = parameter->example_numbers;
        else
            rg_field_set(field, recipe, parameter->example);
    }
}
