// The command `info`, which shows what a file holds, whether it is whole or partial.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static void report_text(const rg_inspection *self, rg_dataset_ref ref, const char *command) {
    const rg_header *header = &self->header;
    const randgrid_recipe *recipe = &header->about.recipe;
    const uint64_t tiles = rg_tile_count(&header->layout);
    if (self->complete)
        rg_report_title(rg_title_of(ref).text, " is complete");
    else
        rg_report_title(rg_title_of(ref).text,
                        " is NOT complete: %" PRIu64 " of %" PRIu64 " tiles are done (%.1f%%)",
                        self->tiles_done, tiles, 100 * (double)self->tiles_done / (double)tiles);
    rg_report_size(&header->about.recipe);
    report_layout(&header->about.recipe, ref);
    if (self->complete)
        rg_report_line("digest", "%s", header->about.digest.hex);
    report_recipe(recipe);
    rg_report_line("format-version", "%u", header->about.format_version);
    printf("To %s:\n  %s\n",
           !rg_is_main_dataset(ref) ? "make it in a file of its own"
           : self->complete         ? "make it again"
                                    : "go on",
           command);
}

// Returns the file name to put in the printed `generate` command.
static rg_path target_of(const rg_inspection *found, rg_dataset_ref ref) {
    rg_path target = found->path;
    char *ending = strrchr(rg_name_of(target.text), '.');
    if (!rg_is_main_dataset(ref))
        snprintf(target.text, sizeof target.text, "%s.h5", rg_name_of(ref.name));
    else if (!found->complete && ending && strcmp(ending, ".partial") == 0)
        *ending = '\0';
    return target;
}

// The text for `info --cite`, which describes a dataset for the methods section of a paper.
// Returns a sentence, an empty line, and a line for each reference, or NULL if there is no memory.
// The caller frees the text.
static char *citation(const rg_description *about, const char *command) {
    const randgrid_recipe *recipe = &about->recipe;
    const rg_generator *generator = rg_generator_of(recipe);
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    // A file does not say which release wrote it, since every release gives the same bits.
    fprintf(out,
            "The %s-random values (%s, from %s, in sequence version %u) are those that randgrid %s "
            "gives for the command \"%s\", and have the digest %s.\n\n%s",
            generator->is_quasi ? "quasi" : "pseudo", rg_distribution_of(recipe)->name,
            generator->name, recipe->sequence_version, randgrid_version(), command,
            about->digest.hex, generator->references(recipe));
    if (recipe->bridge)
        fputs("B. Moskowitz and R. E. Caflisch (1996). Smoothness and dimension reduction in "
              "quasi-Monte Carlo methods. Mathematical and Computer Modelling 23, 37-54.\n",
              out);
    fclose(out);
    return text;
}

static randgrid_status cite(rg_json *json, const rg_inspection *self, rg_dataset_ref ref,
                            const char *command) {
    if (!self->complete)
        return RG_FAILURE("'%s' is not complete, so it has no digest to cite", ref.path);
    char *text = citation(&self->header.about, command);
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
    char *command =
        rg_generate_command(target_of(&found, ref).text, ref.path,
                            rg_is_main_dataset(ref) ? NULL : ref.name, &found.header.about.recipe);
    if (!command)
        return RG_NO_MEMORY();
    randgrid_status status = RANDGRID_OK;
    if (request->options.cite)
        status = cite(request->options.json ? json : NULL, &found, ref, command);
    else if (request->options.json)
        report_json(json, &found, ref, command);
    else
        report_text(&found, ref, command);
    free(command);
    return status;
}

randgrid_status rg_info(const rg_request *request) { return rg_each_dataset(request, describe); }
