#include "recipe/encoding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recipe/resolve.h"
#include "recipe/shape.h"
#include "recipe/streams.h"

typedef struct {
    const char *name;
    const void *value; // NULL if the record is left out
    uint64_t length;
} record;

bool rg_field_is_recorded(const rg_field *field, const randgrid_recipe *recipe) {
    if (!field->attribute || !rg_field_applies(field, recipe))
        return false;
    if (!field->is_optional)
        return true;
    randgrid_recipe defaults =
        *recipe; // NOLINT(*.NullDereference): a field's address is never NULL
    rg_field_reset(field, &defaults);
    return !rg_field_equal(field, recipe, &defaults);
}

static record record_of(const randgrid_recipe *recipe, const rg_field *field) {
    if (!rg_field_is_recorded(field, recipe))
        return (record){.name = field->attribute};
    const void *value = rg_field_in(field, recipe);
    const randgrid_numbers *numbers = value;
    if (field->kind == RG_FIELD_NUMBERS)
        return (record){field->attribute, numbers->values, numbers->count * sizeof(double)};
    if (field->kind == RG_FIELD_TEXT)
        return (record){field->attribute, value, strlen(value)};
    if (field->kind == RG_FIELD_SHAPE)
        return (record){field->attribute, value,
                        (size_t)rg_shape_axes(recipe) * sizeof *recipe->shape};
    if (field->kind != RG_FIELD_CHOICE)
        return (record){field->attribute, value, field->bytes};
    const char *choice = field->choices(*(const uint32_t *)value).name;
    return (record){field->attribute, choice, strlen(choice)};
}

static void put_record(record next, rg_byte_sink *sink, void *context) {
    if (!next.value)
        return;
    sink(context, next.name, strlen(next.name) + 1);
    sink(context, &next.length, sizeof next.length);
    sink(context, next.value, next.length);
}

void rg_encode(const randgrid_recipe *recipe, rg_byte_sink *sink, void *context) {
    RG_EACH_FIELD (field)
        if (field->format_version < 3)
            put_record(record_of(recipe, field), sink, context);
    RG_EACH_FIELD (field)
        if (field->format_version >= 3)
            put_record(record_of(recipe, field), sink, context);
}

static bool is_same(record a, record b) {
    if (!a.value || !b.value)
        return a.value == b.value;
    return a.length == b.length && memcmp(a.value, b.value, a.length) == 0;
}

// A difference is left out where it only follows from another: nb, nt and np follow from a shape or
// a count, and whether a field applies follows from the generator or the distribution.
static bool is_named_as_different(const randgrid_recipe *a, const randgrid_recipe *b,
                                  const rg_field *field) {
    return !is_same(record_of(a, field), record_of(b, field)) && rg_field_applies(field, a) &&
           rg_field_applies(field, b) &&
           (!field->is_of_layout || (rg_is_sized_by_layout(a) && rg_is_sized_by_layout(b)));
}

rg_differences rg_recipe_differences(const randgrid_recipe *a, const randgrid_recipe *b) {
    rg_differences found = {0};
    char *end = found.options;
    RG_EACH_FIELD (field)
        if (is_named_as_different(a, b, field))
            end += sprintf(end, "%s--%s", found.count++ ? ", " : "", field->option);
    return found;
}

static bool take_record(const char **at, const char *end, record *next) {
    const char *name_end = memchr(*at, '\0', (size_t)(end - *at));
    if (!name_end || (size_t)(end - name_end) <= sizeof next->length)
        return false;
    const char *value = name_end + 1 + sizeof next->length;
    *next = (record){.name = *at, .value = value};
    memcpy(&next->length, name_end + 1, sizeof next->length);
    if (next->length > (uint64_t)(end - value))
        return false;
    *at = value + next->length;
    return true;
}

static randgrid_status take_numbers(record given, randgrid_numbers *numbers) {
    if (given.length == 0 || given.length % sizeof(double) != 0)
        return RG_BAD_RECIPE("the encoded recipe's %.40s has an impossible length", given.name);
    double *copy = malloc(given.length);
    if (!copy)
        return RG_NO_MEMORY();
    return rg_keep_numbers(memcpy(copy, given.value, given.length), given.length / sizeof *copy,
                           numbers);
}

static bool take_value(const rg_field *field, record given, randgrid_recipe *recipe) {
    if (field->kind != RG_FIELD_CHOICE) {
        const bool may_be_short = field->kind == RG_FIELD_TEXT || field->kind == RG_FIELD_SHAPE;
        const bool fits =
            may_be_short ? given.length <= field->bytes : given.length == field->bytes;
        if (fits)
            memcpy(rg_field_in(field, recipe), given.value, given.length);
        return fits;
    }
    const char *name;
    for (uint32_t k = 0; (name = field->choices(k).name) != NULL; k++)
        if (is_same(given, (record){.value = name, .length = strlen(name)})) {
            rg_field_set(field, recipe, k);
            return true;
        }
    return false;
}

randgrid_status rg_decode(const char *bytes, size_t length, randgrid_recipe *recipe) {
    *recipe = rg_recipe_default(0, 0);
    for (const char *at = bytes; at < bytes + length;) {
        record next;
        if (!take_record(&at, bytes + length, &next))
            return RG_BAD_RECIPE("the encoded recipe is cut short");
        const rg_field *field = rg_field_of_attribute(next.name);
        if (field && field->kind == RG_FIELD_NUMBERS)
            RG_TRY(take_numbers(next, rg_field_in(field, recipe)));
        else if (!field || !take_value(field, next, recipe))
            return RG_BAD_RECIPE("the encoded recipe's %.40s is not one that this randgrid knows",
                                 next.name);
        else if (field->offset == offsetof(randgrid_recipe, distribution))
            *recipe = rg_recipe_default(recipe->generator, recipe->distribution);
    }
    return rg_recipe_resolve_stored(recipe);
}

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
