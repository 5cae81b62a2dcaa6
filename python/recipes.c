// From Python's keywords to an array, and from that to what describes it.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "python/binding.h"
#include "recipe/advice.h"
#include "recipe/attributes.h"
#include "recipe/encoding.h"
#include "recipe/names.h"
#include "recipe/overlap.h"
#include "recipe/shape.h"
#include "text/command.h"
#include "text/parse.h"
#include "text/parse_field.h"
#include "text/read_table.h"

typedef void take_text(const char *text);
typedef void take_row(const char *kind, const char *owner, const char *name,
                      const char *default_value, const char *help);
typedef void take_field(const char *name, const char *attribute, int format_version, bool is_common,
                        int columns, const char *help);

RANDGRID_API void randgrid_py_limits(uint64_t limits[5]) {
    limits[0] = sizeof(rg_recipe_request);
    limits[1] = RG_TILE_VALUES;
    limits[2] = RG_FORMAT_VERSION;
    limits[3] = RG_MAX_IN_ATTRIBUTE;
    limits[4] = RG_MAX_ATTACHMENTS;
}

static void give_parameters(rg_choice owner, take_row *take) {
    RG_EACH_FIELD (field) {
        const rg_parameter *parameter = rg_field_parameter(field, owner);
        randgrid_recipe defaults;
        char text[RG_FIELD_TEXT_BYTES] = "";
        if (parameter && isfinite(parameter->default_value) && !field->is_optional &&
            !strstr(parameter->help, "default")) {
            rg_field_set(field, &defaults, parameter->default_value);
            rg_field_text(field, &defaults, text);
        }
        if (parameter)
            take("parameter", owner.name, field->name, text, parameter->help);
    }
}

// `columns` is -1 but for an array, where 0 stands for a square one.
RANDGRID_API void randgrid_py_descriptors(take_field *each_field, take_row *take) {
    RG_EACH_FIELD (field) {
        each_field(field->name, field->attribute, (int)field->format_version,
                   field->owner == RG_OF_EVERY_RECIPE, field->form ? (int)field->form->columns : -1,
                   field->help ? field->help : "");
        for (uint32_t k = 0; field->choices && field->choices(k).name; k++) {
            const rg_choice choice = field->choices(k);
            take("choice", field->name, choice.name, "", choice.help ? choice.help : "");
            give_parameters(choice, take);
        }
    }
}

RANDGRID_API randgrid_status randgrid_py_set_text(rg_recipe_request *request, const char *name,
                                                  const char *text) {
    if (strcmp(name, "substream") == 0)
        return RG_REFUSAL(RG_SUBSTREAM_REFUSAL);
    return rg_parse_field(rg_field_named(name), text, request);
}

RANDGRID_API randgrid_status randgrid_py_set_axis(rg_recipe_request *request, int axis,
                                                  const char *name, const char *length) {
    if (axis >= RANDGRID_MOST_AXES)
        return RG_BAD_RECIPE("--shape has at most %d axes", RANDGRID_MOST_AXES);
    request->given[rg_field_named("shape") - rg_fields] = true;
    RG_TRY(rg_parse_whole("shape", length, 1, RG_MAX_VALUES, &request->typed.shape[axis].length));
    return name ? rg_take_name("an axis's name", name, request->typed.shape[axis].name)
                : RANDGRID_OK;
}

// The numbers must outlive the array.
RANDGRID_API void randgrid_py_set_numbers(rg_recipe_request *request, const char *name,
                                          const double *values, uint64_t count) {
    const rg_field *field = rg_field_named(name);
    request->given[field - rg_fields] = true;
    *(randgrid_numbers *)rg_field_in(field, &request->typed) = (randgrid_numbers){values, count};
}

// For `table`, which may stand for the weights.
RANDGRID_API randgrid_status randgrid_py_table_field(const rg_recipe_request *request,
                                                     const py_array *like, take_text *take) {
    const rg_field *field;
    RG_TRY(rg_request_table_field(request, like ? &like->recipe : NULL, &field));
    take(field->name);
    return RANDGRID_OK;
}

// `take` is also told how many lines were passed over as a title or a header.
RANDGRID_API randgrid_status randgrid_py_read_numbers(const char *name, const char *path,
                                                      void (*take)(const double *, size_t,
                                                                   size_t)) {
    FILE *file = fopen(path, "re");
    if (!file)
        return RG_REFUSAL("--%s '%s' cannot be opened", name, path);
    rg_read_table table;
    const randgrid_status status = rg_table_read(file, rg_field_named(name)->form, &table);
    fclose(file);
    if (status == RANDGRID_OK)
        take(table.values, table.count, table.header_lines);
    free(table.values);
    return status ? RG_FAIL(status, "--%s '%s': %s", name, path, rg_error_message()) : status;
}

RANDGRID_API void randgrid_py_close(py_array *array) {
    rg_plan_release(&array->plan);
    free(array);
}

RANDGRID_API randgrid_status randgrid_py_open(const rg_recipe_request *request,
                                              const py_array *like, rg_take_advice *advise,
                                              py_array **array) {
    const randgrid_recipe *earlier = like ? &like->recipe : NULL;
    randgrid_recipe recipe;
    rg_plan plan;
    RG_TRY(rg_recipe_of_request(request, earlier, &recipe));
    RG_TRY(rg_plan_of_resolved(&recipe, &plan));
    *array = malloc(sizeof **array);
    if (!*array) {
        rg_plan_release(&plan);
        return RG_NO_MEMORY();
    }
    **array = (py_array){recipe, plan};
    rg_advise(request, earlier, &recipe, advise, NULL);
    const char *warning = earlier ? rg_like_warning(earlier, &recipe) : NULL;
    if (warning)
        advise(NULL, warning);
    return RANDGRID_OK;
}

RANDGRID_API randgrid_status randgrid_py_overlap(const py_array *a, const py_array *b,
                                                 uint64_t *draws) {
    const rg_common_draws common = rg_draws_in_common(&a->recipe, &b->recipe);
    *draws = common.draws;
    return common.is_known
               ? RANDGRID_OK
               : RG_REFUSAL("the draws in common cannot be counted, since the two start "
                            "from different base states (--state)");
}

RANDGRID_API void randgrid_py_axes(const py_array *array, void (*take)(const char *, uint64_t)) {
    const rg_axes axes = rg_recipe_axes(&array->recipe);
    for (int axis = 0; axis < axes.count; axis++)
        take(rg_axis_name(&array->recipe, axis), axes.lengths[axis]);
}

RANDGRID_API void randgrid_py_attributes(const py_array *array, rg_take_attribute *take) {
    (void)rg_each_attribute(&array->recipe, take, NULL);
}

RANDGRID_API void randgrid_py_encode(const py_array *array, rg_byte_sink *take) {
    rg_encode(&array->recipe, take, NULL);
}

RANDGRID_API randgrid_status randgrid_py_command(const py_array *array, const char *path,
                                                 const char *source, const char *within,
                                                 take_text *take) {
    RG_EACH_FIELD (field)
        if (!source && !rg_field_can_be_typed(field, &array->recipe))
            return RG_REFUSAL("the command must read its %s from a file: save it, and give that "
                              "file as table",
                              field->name);
    char *command = rg_generate_command(path, source, within, &array->recipe);
    if (!command)
        return RG_NO_MEMORY();
    take(command);
    free(command);
    return RANDGRID_OK;
}
