#include "cli/dry_run.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/units.h"
#include "cli/describe.h"

enum { MAX_SHARES_LISTED = 128 };

typedef struct {
    const rg_generate_settings *settings;
    uint64_t ranks;
    rg_job_needs needs;
    rg_layout layout;
} forecast;

static rg_run share_of(const forecast *self, uint64_t rank) {
    return rg_tiles_of_rank(&self->layout, self->settings->sets_from_ranks, rank, self->ranks);
}

static void report_json(const forecast *self) {
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", self->settings->path);
    rg_json_dataset(&json, &self->needs.recipe);
    rg_json_whole(&json, "file_bytes", self->needs.file_bytes);
    rg_json_whole(&json, "memory_bytes_per_rank", self->needs.memory_bytes);
    rg_json_whole(&json, "ranks", self->ranks);
    rg_json_list(&json, "shares");
    for (uint64_t rank = 0; rank < self->ranks; rank++) {
        const rg_run tiles = share_of(self, rank);
        const rg_run values = rg_values_of_tiles(&self->layout, tiles);
        rg_json_object(&json, NULL);
        rg_json_whole(&json, "first_tile", tiles.first);
        rg_json_whole(&json, "tiles", tiles.count);
        rg_json_whole(&json, "first", values.first);
        rg_json_whole(&json, "count", values.count);
        rg_json_end(&json);
    }
    rg_json_end(&json);
    rg_json_end(&json);
}

static void report_text(const forecast *self) {
    rg_report_title(self->settings->path, ": a plan for %" PRIu64 " rank%s; nothing is written",
                    self->ranks, rg_plural(self->ranks));
    rg_report_size(&self->needs.recipe);
    rg_report_line("disk", "%s", rg_size_words((double)self->needs.file_bytes).text);
    rg_report_line("memory", "about %s per rank, with %s",
                   rg_size_words((double)self->needs.memory_bytes).text,
                   self->needs.is_on_gpu ? "a GPU" : "CPU threads");
    for (uint64_t rank = 0; rank < self->ranks; rank++) {
        if (self->ranks > MAX_SHARES_LISTED && rank == 4) {
            rg_report_line("...", "(--json lists every rank)");
            rank = self->ranks - 4;
        }
        const rg_run tiles = share_of(self, rank);
        const uint64_t bytes =
            rg_values_of_tiles(&self->layout, tiles).count * self->layout.value_bytes;
        char label[32];
        snprintf(label, sizeof label, "rank %" PRIu64, rank);
        rg_report_line(label, "%s (%s)", rg_describe_tiles(&self->needs.recipe, tiles).text,
                       rg_size_words((double)bytes).text);
    }
}

randgrid_status rg_dry_run(const rg_request *request, const rg_generate_settings *settings) {
    const rg_options *options = &request->options;
    forecast self = {.settings = settings,
                     .ranks = options->ranks ? options->ranks : (uint64_t)request->job.team->size,
                     .layout = rg_layout_of(&settings->recipe)};
    RG_TRY(rg_job_estimate(&request->job, settings, self.ranks, &self.needs));
    if (rg_speaks(request))
        (options->json ? report_json : report_text)(&self);
    return RANDGRID_OK;
}
