// The functions of <randgrid/bindings.h> that list fields, make recipes and describe them.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <randgrid/bindings.h>

#include "api/handles.h"
#include "base/strings.h"
#include "recipe/encoding.h"
#include "recipe/request.h"
#include "recipe/resolve.h"
#include "recipe/shape.h"
#include "recipe/streams.h"
#include "recipe/study.h"
#include "text/command.h"
#include "text/parse.h"
#include "text/parse_field.h"
#include "text/read_table.h"

struct randgrid_options {
    rg_recipe_request request;
    randgrid_recipe like;
    bool has_like;
};

void randgrid_free(void *memory) { free(memory); }

static void copy_help(char help[RANDGRID_HELP_BYTES], const char *text) {
    snprintf(help, RANDGRID_HELP_BYTES, "%s", text ? text : "");
    rg_spell_options_as_fields(help);
}

int randgrid_field_at(uint32_t index, randgrid_field_info *info) {
    if (index >= RG_FIELD_COUNT)
        return 0;
    const rg_field *field = &rg_fields[index];
    *info = (randgrid_field_info){.name = field->name,
                                  .attribute = field->attribute,
                                  .format_version = (int)field->format_version,
                                  .is_common = field->owner == RG_OF_EVERY_RECIPE,
                                  .columns = field->form ? (int)field->form->columns : -1};
    copy_help(info->help, field->help);
    return 1;
}

static rg_choice choice_at(const char *name, uint32_t index) {
    const rg_field *field = rg_field_named(name);
    return field && field->choices ? field->choices(index) : (rg_choice){0};
}

int randgrid_choice_at(const char *field, uint32_t index, randgrid_entry_info *info) {
    const rg_choice choice = choice_at(field, index);
    *info = (randgrid_entry_info){.name = choice.name};
    copy_help(info->help, choice.help);
    return choice.name != NULL;
}

static randgrid_entry_info describe_parameter(const rg_field *field,
                                              const rg_parameter *parameter) {
    randgrid_entry_info info = {.name = field->name};
    copy_help(info.help, parameter->help);
    if (isfinite(parameter->default_value) && !field->is_optional &&
        !strstr(parameter->help, "default")) {
        randgrid_recipe defaults;
        char text[RG_FIELD_TEXT_BYTES];
        rg_field_set(field, &defaults, parameter->default_value);
        rg_field_text(field, &defaults, text);
        snprintf(info.default_text, sizeof info.default_text, "%.31s", text);
    }
    return info;
}

int randgrid_parameter_at(const char *field, uint32_t choice, uint32_t index,
                          randgrid_entry_info *info) {
    const rg_choice owner = choice_at(field, choice);
    RG_EACH_FIELD (each) {
        const rg_parameter *parameter = rg_field_parameter(each, owner);
        if (parameter && index-- == 0) {
            *info = describe_parameter(each, parameter);
            return 1;
        }
    }
    return 0;
}

randgrid_status randgrid_options_open(const randgrid_recipe *like, randgrid_options **options) {
    randgrid_options opened = {.has_like = like != NULL};
    *options = NULL;
    if (like)
        RG_TRY(rg_recipe_resolve_fields(like, &opened.like));
    *options = malloc(sizeof opened);
    if (!*options)
        return RG_NO_MEMORY();
    **options = opened;
    return RANDGRID_OK;
}

void randgrid_options_close(randgrid_options *options) { free(options); }

static const randgrid_recipe *like_of(const randgrid_options *options) {
    return options->has_like ? &options->like : NULL;
}

static randgrid_status find_field(const char *name, const rg_field **field) {
    *field = rg_field_named(name);
    if (*field)
        return RANDGRID_OK;
    return strcmp(name, "substream") == 0 ? RG_REFUSAL(RG_SUBSTREAM_REFUSAL)
                                          : RG_REFUSAL("a recipe has no field '%.100s'", name);
}

static randgrid_status find_array_field(const char *name, const rg_field **field) {
    RG_TRY(find_field(name, field));
    return (*field)->form ? RANDGRID_OK : RG_REFUSAL("%s is not an array", name);
}

// Marks the field as given, and returns its place.
static void *give(randgrid_options *options, const rg_field *field) {
    options->request.given[field - rg_fields] = true;
    return rg_field_in(field, &options->request.typed);
}

randgrid_status randgrid_options_set_text(randgrid_options *options, const char *name,
                                          const char *text) {
    const rg_field *field;
    RG_TRY(find_field(name, &field));
    return rg_parse_field(field, text, &options->request);
}

// Any other kind of field is given the number as text, so that it has its usual checks and
// messages.
randgrid_status randgrid_options_set_real(randgrid_options *options, const char *name,
                                          double value) {
    const rg_field *field;
    RG_TRY(find_field(name, &field));
    if (field->kind == RG_FIELD_REAL && !isnan(value)) {
        *(double *)give(options, field) = value;
        return RANDGRID_OK;
    }
    char text[RG_FIELD_TEXT_BYTES];
    if (value == floor(value) && fabs(value) < 0x1p64)
        snprintf(text, sizeof text, "%.0f", value + 0);
    else
        rg_real_text(value, text);
    return rg_parse_field(field, text, &options->request);
}

randgrid_status randgrid_options_set_axis(randgrid_options *options, int axis, const char *name,
                                          const char *length) {
    if (axis < 0 || axis >= RANDGRID_MOST_AXES)
        return RG_BAD_RECIPE("--shape has at most %d axes", RANDGRID_MOST_AXES);
    randgrid_axis *shape = give(options, rg_field_named("shape"));
    RG_TRY(rg_parse_whole("shape", length, 1, RG_MAX_VALUES, &shape[axis].length));
    return name ? rg_take_name("an axis's name", name, shape[axis].name) : RANDGRID_OK;
}

randgrid_status randgrid_options_set_numbers(randgrid_options *options, const char *name,
                                             const double *values, uint64_t count) {
    const rg_field *field;
    RG_TRY(find_array_field(name, &field));
    *(randgrid_numbers *)give(options, field) = (randgrid_numbers){values, count};
    return RANDGRID_OK;
}

randgrid_status randgrid_options_table_field(const randgrid_options *options, const char **name,
                                             int *is_histogram) {
    const rg_field *field;
    RG_TRY(rg_request_table_field(&options->request, like_of(options), &field));
    *name = field->name;
    *is_histogram =
        rg_request_form(&options->request, like_of(options), field) == &rg_histogram_form;
    return RANDGRID_OK;
}

randgrid_status randgrid_table_of_bins(const double *bins, uint64_t bin_count, double **values,
                                       uint64_t *count) {
    if (bin_count == 0 || bin_count > rg_bins_form.max_rows)
        return RG_REFUSAL("a histogram has from 1 to %zu bins", rg_bins_form.max_rows);
    const randgrid_numbers numbers = {bins, 3 * bin_count};
    RG_TRY(rg_check_numbers(&rg_bins_form, "table", numbers));
    return rg_histogram_of_bins(numbers, values, count);
}

randgrid_status randgrid_options_set_variable(randgrid_options *options, const char *name) {
    return rg_take_variable_name(name, options->request.default_stream);
}

typedef struct {
    randgrid_take_note *take;
    void *context;
} note_taker;

static void pass_note(void *context, const char *text) {
    const note_taker *taker = context;
    char spelled[RG_ERROR_BYTES];
    snprintf(spelled, sizeof spelled, "%s", text);
    rg_spell_options_as_fields(spelled);
    if (taker->take)
        taker->take(taker->context, spelled);
}

randgrid_status randgrid_read_numbers(const char *name, const char *path, randgrid_take_note *note,
                                      void *context, double **values, uint64_t *count) {
    const rg_field *field;
    const bool is_histogram = strcmp(name, "histogram") == 0;
    RG_TRY(find_array_field(is_histogram ? "table" : name, &field));
    const rg_numbers_form *form = is_histogram ? &rg_histogram_form : field->form;
    FILE *file = fopen(path, "re");
    if (!file)
        return RG_REFUSAL("%s: cannot open '%s': %s", name, path, strerror(errno));
    rg_read_table table;
    const randgrid_status status = rg_table_read(file, form, &table);
    fclose(file);
    if (status != RANDGRID_OK) {
        free(table.values);
        return RG_FAIL(status, "%s '%s': %s", name, path, rg_error_message());
    }
    rg_note_skipped_lines(path, form, &table, pass_note, &(note_taker){note, context});
    *values = table.values;
    *count = table.count;
    return RANDGRID_OK;
}

randgrid_status randgrid_options_resolve(const randgrid_options *options, randgrid_take_note *note,
                                         void *context, randgrid_resolved **resolved) {
    const randgrid_recipe *like = like_of(options);
    randgrid_resolved made;
    *resolved = NULL;
    RG_TRY(rg_recipe_of_request(&options->request, like, &made.recipe));
    RG_TRY(rg_plan_of_resolved(&made.recipe, &made.plan));
    *resolved = malloc(sizeof made);
    if (!*resolved) {
        rg_plan_release(&made.plan);
        return RG_NO_MEMORY();
    }
    **resolved = made;
    note_taker taker = {note, context};
    rg_advise(&options->request, like, &made.recipe, pass_note, &taker);
    const char *warning = like ? rg_like_warning(like, &made.recipe) : NULL;
    if (warning)
        pass_note(&taker, warning);
    return RANDGRID_OK;
}

const randgrid_recipe *randgrid_resolved_recipe(const randgrid_resolved *resolved) {
    return &resolved->recipe;
}

void randgrid_resolved_close(randgrid_resolved *resolved) {
    if (resolved)
        rg_plan_release(&resolved->plan);
    free(resolved);
}

randgrid_status randgrid_recipe_get_text(const randgrid_recipe *recipe, const char *name,
                                         char **text) {
    const rg_field *field;
    randgrid_recipe resolved;
    RG_TRY(find_field(name, &field));
    RG_TRY(rg_recipe_resolve_fields(recipe, &resolved));
    *text = malloc(RG_FIELD_TEXT_BYTES);
    if (!*text)
        return RG_NO_MEMORY();
    rg_field_text(field, &resolved, *text);
    return RANDGRID_OK;
}

randgrid_status randgrid_recipe_axes(const randgrid_recipe *recipe,
                                     randgrid_axis axes[RANDGRID_MOST_AXES]) {
    randgrid_recipe resolved;
    RG_TRY(rg_recipe_resolve_fields(recipe, &resolved));
    const rg_axes lengths = rg_recipe_axes(&resolved);
    memset(axes, 0, RANDGRID_MOST_AXES * sizeof *axes);
    for (int axis = 0; axis < lengths.count; axis++) {
        axes[axis].length = lengths.lengths[axis];
        snprintf(axes[axis].name, sizeof axes[axis].name, "%s", rg_axis_name(&resolved, axis));
    }
    return RANDGRID_OK;
}

static randgrid_status check_has_source(const randgrid_variable *variable, size_t max_typed) {
    const rg_field *earlier = NULL;
    RG_EACH_FIELD (field) {
        if (!rg_is_read_from_file(field, variable->recipe, max_typed))
            continue;
        if (!variable->table_path)
            return RG_REFUSAL("the command must read its %s from a file: save it, and give that "
                              "file as table",
                              field->name);
        if (earlier && !variable->table_dataset)
            return RG_REFUSAL("the command cannot read both its %s and its %s from one text file: "
                              "write the dataset, and take the command from its file",
                              earlier->name, field->name);
        earlier = field;
    }
    return RANDGRID_OK;
}

static randgrid_status make_command(const randgrid_variable *variables, size_t count,
                                    const char *path, size_t max_typed, char **command) {
    for (size_t k = 0; k < count; k++)
        RG_TRY(check_has_source(&variables[k], max_typed));
    *command = rg_generate_command(path, variables, count, max_typed);
    return *command ? RANDGRID_OK : RG_NO_MEMORY();
}

randgrid_status randgrid_recipe_command(const randgrid_recipe *recipe, const char *path,
                                        const char *table_path, const char *table_dataset,
                                        char **command) {
    randgrid_recipe resolved;
    RG_TRY(rg_recipe_resolve_fields(recipe, &resolved));
    const randgrid_variable only = {
        .recipe = &resolved, .table_path = table_path, .table_dataset = table_dataset};
    return make_command(&only, 1, path, table_path ? 0 : RG_TYPE_MANY_NUMBERS, command);
}

static randgrid_status check_not_empty(uint64_t variable_count) {
    return variable_count > 0 ? RANDGRID_OK : RG_REFUSAL("the study has no variables");
}

randgrid_status randgrid_study_check_last(const randgrid_variable *variables, uint64_t count) {
    RG_TRY(check_not_empty(count));
    return rg_check_last_variable(variables, count);
}

randgrid_status randgrid_study_command(const randgrid_variable *variables, uint64_t count,
                                       const char *path, char **command) {
    RG_TRY(check_not_empty(count));
    return make_command(variables, count, path, RG_TYPE_MANY_NUMBERS, command);
}

randgrid_status randgrid_overlap(const randgrid_recipe *a, const randgrid_recipe *b,
                                 uint64_t *draws) {
    randgrid_recipe resolved[2];
    RG_TRY(rg_recipe_resolve_fields(a, &resolved[0]));
    RG_TRY(rg_recipe_resolve_fields(b, &resolved[1]));
    const rg_common_draws common = rg_draws_in_common(&resolved[0], &resolved[1]);
    if (!common.is_known)
        return RG_REFUSAL("the draws in common cannot be counted, since the two start from "
                          "different base states (--state)");
    *draws = common.draws;
    return RANDGRID_OK;
}

const randgrid_format *randgrid_file_format(void) {
    static const randgrid_format format = {RG_FORMAT_VERSION, RG_TILE_VALUES, RG_MAX_IN_ATTRIBUTE,
                                           RG_MAX_ATTACHMENTS};
    return &format;
}

typedef struct {
    randgrid_take_attribute *take;
    void *context;
} attribute_taker;

static bool pass_attribute(void *context, const char *name, randgrid_attribute_type type,
                           size_t count, const void *data) {
    const attribute_taker *taker = context;
    taker->take(taker->context, name, type, count, data);
    return true;
}

randgrid_status randgrid_recipe_attributes(const randgrid_recipe *recipe,
                                           randgrid_take_attribute *take, void *context) {
    randgrid_recipe resolved;
    RG_TRY(rg_recipe_resolve_fields(recipe, &resolved));
    (void)rg_each_attribute(&resolved, pass_attribute, &(attribute_taker){take, context});
    return RANDGRID_OK;
}

randgrid_status randgrid_recipe_encode(const randgrid_recipe *recipe, randgrid_take_bytes *take,
                                       void *context) {
    randgrid_recipe resolved;
    RG_TRY(rg_recipe_resolve_fields(recipe, &resolved));
    rg_encode(&resolved, take, context);
    return RANDGRID_OK;
}
