#include "cli/reports.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/strings.h"
#include "cli/messages.h"
#include "job/inspect.h"
#include "recipe/encoding.h"
#include "recipe/shape.h"
#include "recipe/streams.h"

void rg_report_title(const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rg_put_visibly(path, stdout);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

void rg_report_line(const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("  %-17s ", label);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

void rg_report_size(const randgrid_recipe *recipe) {
    const rg_layout layout = rg_layout_of(recipe);
    const uint64_t values = rg_value_count(&layout);
    const uint64_t tiles = rg_tile_count(&layout);
    rg_report_line("size", "%s: %" PRIu64 " %s value%s in %" PRIu64 " tile%s",
                   rg_size_words((double)rg_dataset_bytes(&layout)).text, values,
                   rg_type_of(recipe)->name, rg_plural(values), tiles, rg_plural(tiles));
}

void rg_report_total_size(rg_named_recipes datasets) {
    const uint64_t tiles = rg_total_tiles(datasets);
    if (rg_is_study(datasets))
        rg_report_line("size", "%s: %zu variable%s in %" PRIu64 " tile%s",
                       rg_size_words((double)rg_total_bytes(datasets)).text, datasets.count,
                       rg_plural(datasets.count), tiles, rg_plural(tiles));
    else
        rg_report_size(&datasets.items->recipe);
}

static void json_axes(rg_json *json, const randgrid_recipe *recipe) {
    const rg_axes axes = rg_recipe_axes(recipe);
    rg_json_list(json, "shape");
    for (int axis = 0; axis < axes.count; axis++)
        rg_json_whole(json, NULL, axes.lengths[axis]);
    rg_json_end(json);
    rg_json_list(json, "axis_names");
    for (int axis = 0; axis < axes.count; axis++)
        rg_json_text(json, NULL, rg_axis_name(recipe, axis));
    rg_json_end(json);
}

// Writes an array as a list of rows, or as a list of numbers if it has one column.
static void json_numbers(rg_json *json, const rg_field *field, randgrid_numbers numbers) {
    const size_t columns = rg_columns_of(field->form, numbers);
    rg_json_list(json, field->attribute);
    for (size_t k = 0; k < numbers.count; k++) {
        if (columns > 1 && k % columns == 0)
            rg_json_list(json, NULL);
        rg_json_real(json, NULL, numbers.values[k]);
        if (columns > 1 && k % columns == columns - 1)
            rg_json_end(json);
    }
    rg_json_end(json);
}

static void json_field(rg_json *json, const rg_field *field, const randgrid_recipe *recipe) {
    const void *value = rg_field_in(field, recipe);
    const uint32_t *words = value;
    switch (field->kind) {
    case RG_FIELD_CHOICE:
        rg_json_text(json, field->attribute, field->choices(*words).name);
        break;
    case RG_FIELD_FLAG:
        rg_json_flag(json, field->attribute, *words);
        break;
    case RG_FIELD_U32:
        rg_json_whole(json, field->attribute, *words);
        break;
    case RG_FIELD_U64:
        rg_json_whole(json, field->attribute, *(const uint64_t *)value);
        break;
    case RG_FIELD_REAL:
        rg_json_real(json, field->attribute, *(const double *)value);
        break;
    case RG_FIELD_STATE:
        rg_json_list(json, field->attribute);
        for (int k = 0; k < 6; k++)
            rg_json_whole(json, NULL, words[k]);
        rg_json_end(json);
        break;
    case RG_FIELD_TEXT:
        rg_json_text(json, field->attribute, value);
        break;
    case RG_FIELD_SHAPE:
        json_axes(json, recipe);
        break;
    case RG_FIELD_I64:
        rg_json_signed(json, field->attribute, *(const int64_t *)value);
        break;
    case RG_FIELD_NUMBERS:
        json_numbers(json, field, *(const randgrid_numbers *)value);
        break;
    }
}

void rg_json_dataset(rg_json *json, const randgrid_recipe *recipe) {
    const rg_layout layout = rg_layout_of(recipe);
    rg_json_object(json, "recipe");
    RG_EACH_FIELD (field)
        if (rg_field_is_recorded(field, recipe))
            json_field(json, field, recipe);
    if (recipe->no_stream)
        rg_json_flag(json, "no_stream", true);
    rg_json_end(json);
    json_axes(json, recipe);
    rg_json_whole(json, "working_seed", rg_working_seed(recipe));
    rg_json_text(json, "ordering", rg_ordering(recipe));
    rg_json_whole(json, "values", rg_value_count(&layout));
    rg_json_whole(json, "bytes", rg_dataset_bytes(&layout));
    rg_json_whole(json, "tiles", rg_tile_count(&layout));
}

void rg_json_backend(rg_json *json, const rg_rank_backend *backend) {
    rg_json_text(json, "backend", backend->is_gpu ? "cuda" : "cpu");
    rg_json_whole(json, "threads", backend->threads);
    rg_json_text(json, backend->is_gpu ? "gpu" : "isa",
                 backend->is_gpu ? backend->gpu.name : backend->isa);
}

void rg_json_backends(rg_json *json, const rg_backend_summary *backends) {
    const char *with_gpus = backends->cpu_ranks ? "mixed" : "cuda";
    rg_json_whole(json, "ranks", backends->gpu_ranks + backends->cpu_ranks);
    rg_json_text(json, "backend", backends->gpu_ranks ? with_gpus : "cpu");
    rg_json_list(json, "backends");
    for (size_t kind = 0; kind < backends->kinds; kind++) {
        rg_json_object(json, NULL);
        rg_json_backend(json, &backends->examples[kind]);
        rg_json_whole(json, "ranks", backends->ranks[kind]);
        rg_json_end(json);
    }
    rg_json_end(json);
}

rg_run rg_first_axis_of_tiles(const randgrid_recipe *recipe, rg_run tiles) {
    const rg_layout layout = rg_layout_of(recipe);
    const rg_run values = rg_values_of_tiles(&layout, tiles);
    return rg_shape_axes(recipe) == 1 ? values : rg_blocks_of_values(&layout, values);
}

static int put_run(char *text, size_t room, const char *noun, const char *plural, rg_run run) {
    if (run.count == 1)
        return snprintf(text, room, "%s %" PRIu64, noun, run.first);
    return snprintf(text, room, "%s%s %" PRIu64 " to %" PRIu64, noun, plural, run.first,
                    rg_run_end(run) - 1);
}

rg_tile_words rg_describe_tiles(const randgrid_recipe *recipe, rg_run tiles) {
    const bool has_shape = rg_shape_axes(recipe) > 0;
    rg_tile_words words = {"no tiles"};
    if (tiles.count > 0) {
        char *end = words.text + put_run(words.text, sizeof words.text, "tile", "s", tiles);
        end = stpcpy(end, ", ");
        put_run(end, sizeof words.text - (size_t)(end - words.text),
                has_shape ? rg_axis_name(recipe, 0) : "block", has_shape ? "" : "s",
                rg_first_axis_of_tiles(recipe, tiles));
    }
    return words;
}

rg_title rg_title_of(rg_dataset_ref ref) {
    rg_title title;
    snprintf(title.text, sizeof title.text, "%s%s%s", ref.path, rg_is_main_dataset(ref) ? "" : ":",
             rg_is_main_dataset(ref) ? "" : ref.name);
    return title;
}

void rg_json_dataset_ref(rg_json *json, rg_dataset_ref ref) {
    rg_json_text(json, "file", ref.path);
    rg_json_text(json, "dataset", ref.name);
}

static randgrid_status run_on_all(const rg_request *request, const rg_dataset_list *list,
                                  rg_dataset_command *command, rg_json *json) {
    const char *file = request->options.file;
    size_t failed = 0;
    RG_EACH_NAME (name, list->names) {
        const randgrid_status status = command(request, rg_listed_dataset(list, file, name), json);
        if (list->names.count == 1)
            return status;
        failed += status != RANDGRID_OK;
        if (status != RANDGRID_OK && rg_speaks(request))
            rg_say(rg_error_message());
    }
    return failed ? RG_FAILURE("%zu of the %zu datasets in '%s' failed", failed, list->names.count,
                               file)
                  : RANDGRID_OK;
}

randgrid_status rg_list_requested(const rg_request *request, bool must_be_whole,
                                  rg_dataset_list *list) {
    const rg_options *options = &request->options;
    RG_TRY(rg_job_list(&request->job, options->file, options->common.dataset, list));
    if (must_be_whole && list->is_unfinished_study)
        return RG_MISMATCH(
            "'%s' is not complete: 'randgrid info' shows its progress and how to go on",
            options->file);
    return RANDGRID_OK;
}

randgrid_status rg_each_dataset(const rg_request *request, const rg_dataset_list *list,
                                rg_dataset_command *command, rg_study_command *for_study) {
    const rg_options *options = &request->options;
    const bool is_list =
        options->json && rg_speaks(request) && !options->common.dataset &&
        (list->names.count > 1 ||
         !rg_is_main_dataset(rg_listed_dataset(list, options->file, list->names.text)));
    rg_json json = {0};
    if (is_list) {
        rg_json_object(&json, NULL);
        rg_json_text(&json, "file", options->file);
        rg_json_list(&json, "datasets");
    }
    randgrid_status status = run_on_all(request, list, command, &json);
    if (is_list)
        rg_json_end(&json);
    if (status == RANDGRID_OK && for_study && list->study.count > 0)
        status = for_study(request, list, is_list ? &json : NULL);
    if (is_list) {
        rg_json_flag(&json, "ok", status == RANDGRID_OK);
        rg_json_end(&json);
    }
    return status;
}
