// The command `info`, which shows what a file holds, whether it is whole or partial.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/strings.h"
#include "cli/citation.h"
#include "cli/commands.h"
#include "cli/reports.h"
#include "io/attributes.h"
#include "job/inspect.h"
#include "recipe/encoding.h"
#include "recipe/shape.h"
#include "recipe/streams.h"
#include "text/command.h"

static void report_json(rg_json *json, const rg_inspection *self, rg_dataset_ref ref,
                        const char *command) {
    const rg_header *header = &self->header;
    rg_json_object(json, NULL);
    rg_json_dataset_ref(json, ref);
    rg_json_flag(json, "complete", self->complete);
    rg_json_text(json, "digest", self->complete ? header->about.digest.hex : NULL);
    rg_json_dataset(json, &header->about.recipe);
    rg_json_whole(json, "tiles_done", self->tiles_done);
    rg_json_whole(json, "format_version", header->about.format_version);
    if (header->values_at != HADDR_UNDEF)
        rg_json_whole(json, "values_offset", header->values_at);
    rg_json_text(json, "command", command);
    rg_json_end(json);
}

static void report_layout(const randgrid_recipe *recipe, rg_dataset_ref ref) {
    const rg_axes axes = rg_recipe_axes(recipe);
    const bool has_shape = rg_shape_axes(recipe) > 0;
    char shape[2 * RG_FIELD_TEXT_BYTES];
    char *end = shape;
    for (int axis = 0; has_shape && axis < axes.count; axis++)
        end += sprintf(end, "%s%s", axis ? ", " : "(", rg_axis_name(recipe, axis));
    if (recipe->count == 0)
        end = stpcpy(end, has_shape ? ") = " : "(nb, np, nt) = ");
    for (int axis = 0; axis < axes.count; axis++)
        end += sprintf(end, "%s%" PRIu64, axis ? ", " : "(", axes.lengths[axis]);
    rg_report_line("layout", "%s has the shape %s), %s", rg_is_main_dataset(ref) ? "/values" : "it",
                   shape, rg_ordering(recipe));
}

static void report_recipe(const randgrid_recipe *recipe) {
    RG_EACH_FIELD (field) {
        char text[RG_FIELD_TEXT_BYTES];
        rg_field_text(field, recipe, text);
        if (rg_field_is_recorded(field, recipe) &&
            (!field->is_of_layout || rg_is_sized_by_layout(recipe)))
            rg_report_line(field->option, "%s", text);
    }
    if (recipe->no_stream)
        rg_report_line("no-stream", "yes");
    if (rg_has_working_seed(recipe))
        rg_report_line("working seed", "%" PRIu64, rg_working_seed(recipe));
}

static void report_progress(const char *title, bool complete, uint64_t tiles_done, uint64_t tiles) {
    if (complete)
        rg_report_title(title, " is complete");
    else
        rg_report_title(title,
                        " is NOT complete: %" PRIu64 " of %" PRIu64 " tiles are done (%.1f%%)",
                        tiles_done, tiles, 100 * (double)tiles_done / (double)tiles);
}

static void report_text(const rg_inspection *self, rg_dataset_ref ref) {
    const rg_header *header = &self->header;
    const randgrid_recipe *recipe = &header->about.recipe;
    report_progress(rg_title_of(ref).text, self->complete, self->tiles_done,
                    rg_tile_count(&header->layout));
    rg_report_size(recipe);
    report_layout(recipe, ref);
    if (self->complete)
        rg_report_line("digest", "%s", header->about.digest.hex);
    report_recipe(recipe);
    rg_report_line("format-version", "%u", header->about.format_version);
}

// Returns the name of the file that a generated file is, or is to become.
static rg_path finished_name(const rg_path *path, bool complete) {
    rg_path target = *path;
    char *ending = strrchr(rg_name_of(target.text), '.');
    if (!complete && ending && strcmp(ending, ".partial") == 0)
        *ending = '\0';
    return target;
}

// What the printed command makes: one dataset, or a whole study.
typedef struct {
    rg_path target;
    const randgrid_variable *variables;
    size_t count;
    const rg_digest *digest; // NULL if the file is not complete
} subject;

static char *command_for(const subject *self) {
    return rg_generate_command(self->target.text, self->variables, self->count,
                               RG_TYPE_FEW_NUMBERS);
}

// Prints the citation. With JSON, `ref` says what it is of, and has no name for a study.
static randgrid_status cite(rg_json *json, const subject *self, rg_dataset_ref ref) {
    if (!self->digest)
        return RG_FAILURE("'%s' is not complete, so it has no digest to cite", ref.path);
    char *text = rg_citation(self->target.text, self->variables, self->count, self->digest);
    if (!text)
        return RG_NO_MEMORY();
    if (json) {
        rg_json_object(json, NULL);
        rg_json_dataset_ref(json, ref);
        rg_json_text(json, "citation", text);
        rg_json_end(json);
    } else {
        fputs(text, stdout);
    }
    free(text);
    return RANDGRID_OK;
}

static randgrid_status describe(const rg_request *request, rg_dataset_ref ref, rg_json *json) {
    rg_inspection found;
    RG_TRY(rg_job_inspect(ref, &found));
    ref.path = found.path.text;
    const bool is_main = rg_is_main_dataset(ref);
    const randgrid_variable only = {.recipe = &found.header.about.recipe,
                                    .table_path = ref.path,
                                    .table_dataset = is_main ? NULL : ref.name};
    subject self = {finished_name(&found.path, found.complete), &only, 1,
                    found.complete ? &found.header.about.digest : NULL};
    if (!is_main)
        snprintf(self.target.text, sizeof self.target.text, "%s.h5", rg_name_of(ref.name));
    if (request->options.cite)
        return cite(request->options.json ? json : NULL, &self, ref);
    char *command = command_for(&self);
    if (!command)
        return RG_NO_MEMORY();
    if (request->options.json) {
        report_json(json, &found, ref, command);
    } else {
        report_text(&found, ref);
        printf("To %s:\n  %s\n",
               !is_main         ? "make it in a file of its own"
               : found.complete ? "make it again"
                                : "go on",
               command);
    }
    free(command);
    return RANDGRID_OK;
}

typedef struct {
    rg_inspection found[RANDGRID_MAX_VARIABLES];
    rg_named_recipe recipes[RANDGRID_MAX_VARIABLES];
    randgrid_variable variables[RANDGRID_MAX_VARIABLES];
    rg_named_recipes datasets;
    uint64_t tiles_done;
    subject whole;
} study;

static randgrid_status inspect_study(const char *file, const rg_dataset_list *list, study *self) {
    bool complete = list->study.digest.hex[0];
    const char *name = list->names.text;
    for (size_t k = 0; k < list->study.count; k++, name += strlen(name) + 1) {
        rg_inspection *found = &self->found[k];
        RG_TRY(rg_job_inspect(rg_listed_dataset(list, file, name), found));
        snprintf(self->recipes[k].name, sizeof self->recipes->name, "%s", name);
        self->recipes[k].recipe = found->header.about.recipe;
        self->variables[k] =
            (randgrid_variable){name + 1, &self->recipes[k].recipe, .table_path = found->path.text,
                                .table_dataset = name};
        self->tiles_done += found->tiles_done;
        complete &= found->complete;
    }
    self->datasets = (rg_named_recipes){self->recipes, list->study.count};
    self->whole = (subject){finished_name(&self->found->path, complete), self->variables,
                            list->study.count, complete ? &list->study.digest : NULL};
    return RANDGRID_OK;
}

static randgrid_status report_study_json(const rg_request *request, const rg_dataset_list *list,
                                         const study *self, const char *command) {
    const char *file = request->options.file;
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", self->found->path.text);
    rg_json_flag(&json, "complete", self->whole.digest);
    rg_json_text(&json, "digest", self->whole.digest ? self->whole.digest->hex : NULL);
    rg_json_whole(&json, "bytes", rg_total_bytes(self->datasets));
    rg_json_whole(&json, "tiles", rg_total_tiles(self->datasets));
    rg_json_whole(&json, "tiles_done", self->tiles_done);
    rg_json_text(&json, "command", command);
    rg_json_list(&json, "datasets");
    randgrid_status status = RANDGRID_OK;
    RG_EACH_NAME (name, list->names)
        if (status == RANDGRID_OK)
            status = describe(request, rg_listed_dataset(list, file, name), &json);
    rg_json_end(&json);
    rg_json_flag(&json, "ok", status == RANDGRID_OK);
    rg_json_end(&json);
    return status;
}

// Any dataset that a user has added to the file is described after the study.
static randgrid_status report_study_text(const rg_request *request, const rg_dataset_list *list,
                                         const study *self, const char *command) {
    const char *path = self->found->path.text;
    const rg_digest *digest = self->whole.digest;
    for (size_t k = 0; k < self->datasets.count; k++)
        report_text(&self->found[k], rg_listed_dataset(list, path, self->recipes[k].name));
    report_progress(path, digest, self->tiles_done, rg_total_tiles(self->datasets));
    rg_report_total_size(self->datasets);
    if (digest)
        rg_report_line("digest", "%s", digest->hex);
    printf("To %s:\n  %s\n", digest ? "make it again" : "go on", command);
    RG_EACH_NAME (name, list->names)
        if (!rg_study_has(&list->study, name))
            RG_TRY(describe(request, rg_listed_dataset(list, path, name), NULL));
    return RANDGRID_OK;
}

static randgrid_status describe_study(const rg_request *request, const rg_dataset_list *list,
                                      study *self) {
    const rg_options *options = &request->options;
    RG_TRY(inspect_study(options->file, list, self));
    if (options->cite)
        return cite(options->json ? &(rg_json){0} : NULL, &self->whole,
                    (rg_dataset_ref){.path = self->found->path.text});
    char *command = command_for(&self->whole);
    if (!command)
        return RG_NO_MEMORY();
    const randgrid_status status =
        (options->json ? report_study_json : report_study_text)(request, list, self, command);
    free(command);
    return status;
}

randgrid_status rg_info(const rg_request *request) {
    RG_DATASET_LIST(list);
    RG_TRY(rg_list_requested(request, false, &list));
    if (list.study.count == 0)
        return rg_each_dataset(request, &list, describe, NULL);
    study *self = calloc(1, sizeof *self);
    const randgrid_status status = self ? describe_study(request, &list, self) : RG_NO_MEMORY();
    free(self);
    return status;
}
