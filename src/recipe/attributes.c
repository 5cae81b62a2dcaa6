#include "recipe/attributes.h"

#include <string.h>

#include "recipe/encoding.h"
#include "recipe/shape.h"
#include "recipe/streams.h"

static bool give_shape(const randgrid_recipe *recipe, rg_take_attribute *take, void *context) {
    const rg_axes axes = rg_recipe_axes(recipe);
    char names[RANDGRID_MOST_AXES][RANDGRID_NAME_BYTES];
    for (int axis = 0; axis < axes.count; axis++)
        memcpy(names[axis], recipe->shape[axis].name, sizeof *names);
    return take(context, "shape", RANDGRID_ATTRIBUTE_UINT64, (size_t)axes.count, axes.lengths) &&
           take(context, "axis_names", RANDGRID_ATTRIBUTE_NAMES, (size_t)axes.count, names);
}

static bool give_field(const rg_field *field, const randgrid_recipe *recipe,
                       rg_take_attribute *take, void *context) {
    static const randgrid_attribute_type types[] = {
        [RG_FIELD_FLAG] = RANDGRID_ATTRIBUTE_UINT32,  [RG_FIELD_U32] = RANDGRID_ATTRIBUTE_UINT32,
        [RG_FIELD_STATE] = RANDGRID_ATTRIBUTE_UINT32, [RG_FIELD_U64] = RANDGRID_ATTRIBUTE_UINT64,
        [RG_FIELD_I64] = RANDGRID_ATTRIBUTE_INT64,    [RG_FIELD_REAL] = RANDGRID_ATTRIBUTE_FLOAT64,
        [RG_FIELD_TEXT] = RANDGRID_ATTRIBUTE_TEXT};
    const void *value = rg_field_in(field, recipe);
    const randgrid_numbers *numbers = value;
    switch (field->kind) {
    case RG_FIELD_CHOICE:
        return take(context, field->attribute, RANDGRID_ATTRIBUTE_TEXT, 0,
                    field->choices(*(const uint32_t *)value).name);
    case RG_FIELD_SHAPE:
        return give_shape(recipe, take, context);
    case RG_FIELD_NUMBERS:
        return take(context, field->attribute, RANDGRID_ATTRIBUTE_NUMBERS, numbers->count,
                    numbers->values);
    default:
        return take(context, field->attribute, types[field->kind],
                    field->kind == RG_FIELD_STATE ? RG_LENGTH(recipe->state) : 0, value);
    }
}

static bool give_indexes(const randgrid_recipe *recipe, rg_take_attribute *take, void *context) {
    const rg_generator *generator = rg_generator_of(recipe);
    rg_index indexes[RG_MAX_INDEXES];
    const size_t count = generator->indexes ? generator->indexes(recipe, indexes) : 0;
    for (const rg_index *index = indexes; index < indexes + count; index++) {
        uint32_t words[RG_MAX_INDEX_LENGTH];
        for (size_t k = 0; k < index->count; k++)
            words[k] = (uint32_t)index->numbers[k];
        if (!(index->bytes_each == sizeof *words
                  ? take(context, index->name, RANDGRID_ATTRIBUTE_UINT32, index->count, words)
                  : take(context, index->name, RANDGRID_ATTRIBUTE_UINT64, index->count,
                         index->numbers)))
            return false;
    }
    return true;
}

bool rg_each_attribute(const randgrid_recipe *recipe, rg_take_attribute *take, void *context) {
    const uint32_t format_version = RG_FORMAT_VERSION;
    const uint64_t working_seed = rg_working_seed(recipe);
    RG_EACH_FIELD (field)
        if (rg_field_is_recorded(field, recipe) && !give_field(field, recipe, take, context))
            return false;
    return (!rg_has_working_seed(recipe) ||
            take(context, "working_seed", RANDGRID_ATTRIBUTE_UINT64, 0, &working_seed)) &&
           give_indexes(recipe, take, context) &&
           take(context, "ordering", RANDGRID_ATTRIBUTE_TEXT, 0, rg_ordering(recipe)) &&
           take(context, "storage_index", RANDGRID_ATTRIBUTE_TEXT, 0, RG_STORAGE_FORMULA) &&
           take(context, "draw_index", RANDGRID_ATTRIBUTE_TEXT, 0,
                rg_generator_of(recipe)->draw_formula(recipe)) &&
           take(context, "format_version", RANDGRID_ATTRIBUTE_UINT32, 0, &format_version);
}
