// The command `generate`, with its reports and --dry-run, and the command `digest`.
#include <inttypes.h>
#include <stdio.h>

#include "base/strings.h"
#include "base/system.h"
#include "cli/commands.h"
#include "cli/reports.h"
#include "job/generate.h"
#include "job/without_file.h"

static void report_json(const char *path, const rg_named_recipe *dataset,
                        const rg_generate_result *result, double seconds) {
    static const char *const phases[RG_PHASES] = {"generating", "writing", "syncing"};
    const bool complete = dataset->digest.hex[0];
    const char *ending = result->was_complete ? "unchanged" : "written";
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", path);
    rg_json_text(&json, "status", complete ? ending : "stopped");
    rg_json_flag(&json, "complete", complete);
    rg_json_text(&json, "digest", complete ? dataset->digest.hex : NULL);
    rg_json_dataset(&json, &dataset->recipe);
    rg_json_whole(&json, "tiles_kept", result->tiles_kept);
    rg_json_whole(&json, "tiles_remade", result->tiles_remade);
    rg_json_whole(&json, "tiles_done", result->tiles_done);
    rg_json_backends(&json, &result->backends);
    rg_json_object(&json, "seconds");
    for (int phase = 0; phase < RG_PHASES; phase++)
        rg_json_real(&json, phases[phase], result->seconds[phase]);
    rg_json_real(&json, "total", seconds);
    rg_json_end(&json);
    rg_json_end(&json);
}

static void report_text(const char *path, const rg_named_recipe *dataset,
                        const rg_generate_result *result, double seconds) {
    rg_report_title(path, " is %s", result->was_complete ? "already complete" : "complete");
    rg_report_size(&dataset->recipe);
    rg_report_line("digest", "%s", dataset->digest.hex);
    if (result->was_complete)
        return;
    const rg_layout layout = rg_layout_of(&dataset->recipe);
    const double *phases = result->seconds;
    const double part = 1 - (double)result->tiles_kept / (double)rg_tile_count(&layout);
    const double bytes = part * (double)rg_dataset_bytes(&layout);
    rg_report_line("back end", "%s", result->backends.text);
    rg_report_line("time", "%s at %s/s: generating %s, writing %s, syncing %s",
                   rg_time_words(seconds).text, rg_size_words(bytes / seconds).text,
                   rg_time_words(phases[RG_GENERATING]).text,
                   rg_time_words(phases[RG_WRITING]).text, rg_time_words(phases[RG_SYNCING]).text);
}

enum { MAX_SHARES_LISTED = 128 };

// What --dry-run reports.
typedef struct {
    const rg_generate_settings *settings;
    const randgrid_recipe *recipe;
    uint64_t ranks;
    rg_job_needs needs;
    rg_layout layout;
} forecast;

static rg_run share_of(const forecast *self, uint64_t rank) {
    return rg_tiles_of_rank(&self->layout, self->settings->sets_from_ranks, rank, self->ranks);
}

static void forecast_json(const forecast *self) {
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", self->settings->path);
    rg_json_dataset(&json, self->recipe);
    rg_json_whole(&json, "file_bytes", self->needs.file_bytes);
    if (self->needs.free_bytes != RG_UNKNOWN_SPACE)
        rg_json_whole(&json, "free_bytes", self->needs.free_bytes);
    rg_json_flag(&json, "fits", self->needs.fits);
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

static void forecast_text(const forecast *self) {
    rg_report_title(self->settings->path, ": a plan for %" PRIu64 " rank%s; nothing is written",
                    self->ranks, rg_plural(self->ranks));
    rg_report_size(self->recipe);
    rg_report_line("disk", "%s", rg_size_words((double)self->needs.file_bytes).text);
    if (!self->needs.fits)
        rg_report_line("space", "the file does not fit: %s", self->needs.why_not);
    else if (self->needs.free_bytes == RG_UNKNOWN_SPACE)
        rg_report_line("space",
                       "unknown: the folder does not exist, or does not report its free space");
    else
        rg_report_line("space", "the file fits: %s is free",
                       rg_size_words((double)self->needs.free_bytes).text);
    rg_report_line("memory", "up to about %s per rank, with %s",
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
        rg_report_line(label, "%s (%s)", rg_describe_tiles(self->recipe, tiles).text,
                       rg_size_words((double)bytes).text);
    }
}

static randgrid_status dry_run(const rg_request *request, const rg_generate_settings *settings,
                               rg_named_recipe *dataset) {
    const rg_options *options = &request->options;
    forecast self = {.settings = settings,
                     .recipe = &dataset->recipe,
                     .ranks = options->ranks ? options->ranks : (uint64_t)request->job.team->size,
                     .layout = rg_layout_of(&dataset->recipe)};
    RG_TRY(rg_job_estimate(&request->job, settings, (rg_named_recipes){dataset, 1}, self.ranks,
                           &self.needs));
    if (rg_speaks(request))
        (options->json ? forecast_json : forecast_text)(&self);
    return RANDGRID_OK;
}

randgrid_status rg_generate(const rg_request *request) {
    const rg_options *options = &request->options;
    const rg_generate_settings settings = {.path = options->file,
                                           .inputs = {{"like", options->like},
                                                      {"table", options->table},
                                                      {"correlation", options->correlation}},
                                           .sets_from_ranks = options->sets_from_ranks,
                                           .force = options->force,
                                           .hints = {options->hints, options->hint_count},
                                           .checkpoint_seconds = options->checkpoint_seconds};
    rg_named_recipe dataset = {.name = RG_MAIN_DATASET, .recipe = request->recipe};
    if (options->dry_run)
        return dry_run(request, &settings, &dataset);
    const double started = rg_now();
    rg_generate_result result;
    const randgrid_status status =
        rg_job_generate(&request->job, &settings, (rg_named_recipes){&dataset, 1}, &result);
    if (!rg_speaks(request))
        return status;
    if (options->json && (status == RANDGRID_OK || status == RG_STOPPED))
        report_json(options->file, &dataset, &result, rg_now() - started);
    else if (status == RANDGRID_OK && !options->quiet)
        report_text(options->file, &dataset, &result, rg_now() - started);
    return status;
}

// The command `digest`, which prints the digest that a recipe's file would have.
randgrid_status rg_digest_command(const rg_request *request) {
    const double started = rg_now();
    randgrid_recipe recipe = request->recipe;
    rg_digest digest;
    rg_backend_summary backends;
    if (request->options.sets_from_ranks)
        RG_TRY(rg_take_sets_from_ranks(&recipe, (uint64_t)request->job.team->size));
    RG_TRY(rg_job_digest(&request->job, &recipe, &digest, &backends));
    if (!rg_speaks(request))
        return RANDGRID_OK;
    if (!request->options.json) {
        puts(digest.hex);
        return RANDGRID_OK;
    }
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "digest", digest.hex);
    rg_json_dataset(&json, &recipe);
    rg_json_backends(&json, &backends);
    rg_json_object(&json, "seconds");
    rg_json_real(&json, "total", rg_now() - started);
    rg_json_end(&json);
    rg_json_end(&json);
    return RANDGRID_OK;
}
