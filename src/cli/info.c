// randgrid info: what a file holds, whole or partial.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/describe.h"
#include "job/inspect.h"
#include "recipe/encoding.h"

static void report_json(const rg_inspection *self, const char *command) {
    const rg_header *header = &self->header;
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", self->path.text);
    rg_json_flag(&json, "complete", self->complete);
    rg_json_text(&json, "digest", self->complete ? header->about.digest.hex : NULL);
    rg_json_dataset(&json, &header->about.dataset);
    rg_json_whole(&json, "tiles_done", self->tiles_done);
    rg_json_whole(&json, "format_version", header->about.format_version);
    rg_json_whole(&json, "values_offset", header->values_at);
    rg_json_text(&json, "command", command);
    rg_json_end(&json);
}

static void report_text(const rg_inspection *self, const char *command) {
    const rg_header *header = &self->header;
    const randgrid_recipe *recipe = &header->about.dataset.recipe;
    const uint64_t tiles = rg_tile_count(&header->layout);
    if (self->complete)
        rg_report_title(self->path.text, " is complete");
    else
        rg_report_title(self->path.text,
                        " is NOT complete: %" PRIu64 " of %" PRIu64 " tiles are done (%.1f%%)",
                        self->tiles_done, tiles, 100 * (double)self->tiles_done / (double)tiles);
    rg_report_size(&header->about.dataset);
    if (header->about.dataset.flat)
        rg_report_line("layout", "/values has the shape (%" PRIu64 "), sequential", recipe->np);
    else
        rg_report_line("layout",
                       "/values has the shape (nb, np, nt) = (%" PRIu64 ", %" PRIu64 ", %" PRIu64
                       "), %s",
                       recipe->nb, recipe->np, recipe->nt, rg_ordering(recipe));
    if (self->complete)
        rg_report_line("digest", "%s", header->about.digest.hex);
    RG_EACH_FIELD (field) {
        char text[RG_FIELD_TEXT_BYTES];
        rg_field_text(field, recipe, text);
        if (rg_field_is_recorded(field, recipe))
            rg_report_line(field->option, "%s", text);
    }
    rg_report_line("format-version", "%u", header->about.format_version);
    printf("To %s:\n  %s\n", self->complete ? "make it again" : "go on", command);
}

randgrid_status rg_info(const rg_request *request) {
    rg_inspection found;
    RG_TRY(rg_job_inspect(request->options.file, &found));
    rg_path target = found.path;
    char *ending = strrchr(rg_name_of(target.text), '.');
    if (!found.complete && ending && strcmp(ending, ".partial") == 0)
        *ending = '\0';
    char *command = rg_generate_command(target.text, &found.header.about.dataset);
    if (!command)
        return RG_NO_MEMORY();
    (request->options.json ? report_json : report_text)(&found, command);
    free(command);
    return RANDGRID_OK;
}
