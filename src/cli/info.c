// randgrid info: what a file holds, whole or partial.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/describe.h"
#include "io/file/store.h"

typedef struct {
    rg_path path;
    rg_store store;
    uint64_t tiles_done;
    bool complete;
    char *command;
} facts;

static void report_json(const facts *self) {
    const rg_header *header = &self->store.header;
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", self->path.text);
    rg_json_flag(&json, "complete", self->complete);
    rg_json_text(&json, "digest", self->complete ? header->digest.hex : NULL);
    rg_json_dataset(&json, &header->dataset);
    rg_json_whole(&json, "tiles_done", self->tiles_done);
    rg_json_whole(&json, "format_version", header->format_version);
    rg_json_whole(&json, "values_offset", header->values_at);
    rg_json_text(&json, "command", self->command);
    rg_json_end(&json);
}

static void report_text(const facts *self) {
    const rg_header *header = &self->store.header;
    const randgrid_recipe *recipe = &header->dataset.recipe;
    const uint64_t tiles = rg_tile_count(recipe);
    if (self->complete)
        printf("%s is complete\n", self->path.text);
    else
        printf("%s is NOT complete: %" PRIu64 " of %" PRIu64 " tiles are done (%.1f%%)\n",
               self->path.text, self->tiles_done, tiles,
               100 * (double)self->tiles_done / (double)tiles);
    rg_report_size(&header->dataset);
    if (header->dataset.flat)
        rg_report_line("layout", "/values has the shape (%" PRIu64 "), sequential", recipe->np);
    else
        rg_report_line("layout",
                       "/values has the shape (nb, np, nt) = (%" PRIu64 ", %" PRIu64 ", %" PRIu64
                       "), %s",
                       recipe->nb, recipe->np, recipe->nt, rg_ordering(recipe));
    if (self->complete)
        rg_report_line("digest", "%s", header->digest.hex);
    for (const rg_field *field = rg_fields; field < rg_fields + RG_FIELD_COUNT; field++) {
        char text[RG_FIELD_TEXT_BYTES];
        rg_field_text(field, recipe, text);
        if (rg_field_applies(field, recipe))
            rg_report_line(field->option, "%s", text);
    }
    rg_report_line("format-version", "%u", header->format_version);
    printf("To %s:\n  %s\n", self->complete ? "make it again" : "go on", self->command);
}

// Asked about a FILE that is still being written, show FILE.partial.
static randgrid_status find_file(const char *given, facts *self) {
    RG_TRY(rg_path_with_suffix(given, "", &self->path));
    const rg_file_state state = rg_header_probe(given, &self->store.header);
    if (state != RG_FILE_ABSENT)
        return state == RG_FILE_VALID ? RANDGRID_OK : RG_FAILED;
    if (rg_path_with_suffix(given, ".partial", &self->path) == RANDGRID_OK) {
        const rg_file_state partial = rg_header_probe(self->path.text, &self->store.header);
        if (partial != RG_FILE_ABSENT)
            return partial == RG_FILE_VALID ? RANDGRID_OK : RG_FAILED;
    }
    return rg_header_read(given, &self->store.header);
}

static randgrid_status gather(const char *given, facts *self) {
    RG_TRY(find_file(given, self));
    RG_TRY(rg_file_open(&self->store.file, self->path.text, false));
    const uint64_t tiles = rg_tile_count(rg_store_recipe(&self->store));
    uint64_t missing;
    RG_TRY(rg_store_count_missing(&self->store, (rg_run){0, tiles}, &missing));
    self->tiles_done = tiles - missing;
    self->complete = self->store.header.complete && missing == 0;
    rg_path target = self->path;
    char *ending = strrchr(rg_name_of(target.text), '.');
    if (!self->complete && ending && strcmp(ending, ".partial") == 0)
        *ending = '\0';
    self->command = rg_generate_command(target.text, &self->store.header.dataset);
    return self->command ? RANDGRID_OK : RG_NO_MEMORY();
}

randgrid_status rg_info(rg_request *request) {
    facts self = {.store = {.file = RG_NO_FILE}};
    const randgrid_status status = gather(request->options.file, &self);
    if (status == RANDGRID_OK)
        (request->options.json ? report_json : report_text)(&self);
    free(self.command);
    rg_store_close(&self.store);
    return status;
}
