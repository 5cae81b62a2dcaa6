// The command `generate`, with its reports and --dry-run, and the command `digest`.
#include <inttypes.h>
#include <stdio.h>

#include "base/strings.h"
#include "base/system.h"
#include "cli/commands.h"
#include "cli/reports.h"
#include "job/generate.h"
#include "job/without_file.h"

// Describes /values in the report's own object, or each variable of a study in the list `datasets`.
static void json_datasets(rg_json *json, rg_named_recipes datasets) {
    if (!rg_is_study(datasets)) {
        rg_json_dataset(json, &datasets.items->recipe);
        return;
    }
    rg_json_list(json, "datasets");
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        rg_json_object(json, NULL);
        rg_json_text(json, "dataset", dataset->name);
        rg_json_text(json, "digest", dataset->digest.hex[0] ? dataset->digest.hex : NULL);
        rg_json_dataset(json, &dataset->recipe);
        rg_json_end(json);
    }
    rg_json_end(json);
    rg_json_whole(json, "bytes", rg_total_bytes(datasets));
    rg_json_whole(json, "tiles", rg_total_tiles(datasets));
}

static void report_json(const char *path, rg_named_recipes datasets,
                        const rg_generate_result *result, double seconds) {
    static const char *const phases[RG_PHASES] = {"generating", "writing", "syncing"};
    const bool complete = datasets.items->digest.hex[0];
    const char *ending = result->was_complete ? "unchanged" : "written";
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", path);
    rg_json_text(&json, "status", complete ? ending : "stopped");
    rg_json_flag(&json, "complete", complete);
    rg_json_text(&json, "digest", complete ? rg_file_digest(datasets).hex : NULL);
    json_datasets(&json, datasets);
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

static void report_text(const char *path, rg_named_recipes datasets,
                        const rg_generate_result *result, double seconds) {
    rg_report_title(path, " is %s", result->was_complete ? "already complete" : "complete");
    rg_report_total_size(datasets);
    rg_report_line("digest", "%s", rg_file_digest(datasets).hex);
    if (result->was_complete)
        return;
    const double *phases = result->seconds;
    const double part = 1 - (double)result->tiles_kept / (double)rg_total_tiles(datasets);
    const double bytes = part * (double)rg_total_bytes(datasets);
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
    rg_named_recipes datasets;
    uint64_t ranks;
    rg_job_needs needs;
} forecast;

static void json_tiles(rg_json *json, const randgrid_recipe *recipe, rg_run tiles) {
    const rg_layout layout = rg_layout_of(recipe);
    const rg_run values = rg_values_of_tiles(&layout, tiles);
    rg_json_whole(json, "first_tile", tiles.first);
    rg_json_whole(json, "tiles", tiles.count);
    rg_json_whole(json, "first", values.first);
    rg_json_whole(json, "count", values.count);
}

// A rank's share of a study is a list of parts, one for each variable in which it has tiles.
static void json_share(rg_json *json, const forecast *self, uint64_t rank) {
    rg_run tiles[RANDGRID_MAX_VARIABLES];
    rg_tiles_of_rank(self->datasets, rank, self->ranks, tiles);
    rg_json_object(json, NULL);
    if (!rg_is_study(self->datasets)) {
        json_tiles(json, &self->datasets.items->recipe, *tiles);
        rg_json_end(json);
        return;
    }
    uint64_t total = 0;
    rg_json_list(json, "parts");
    for (size_t k = 0; k < self->datasets.count; total += tiles[k++].count)
        if (tiles[k].count > 0) {
            rg_json_object(json, NULL);
            rg_json_text(json, "dataset", self->datasets.items[k].name);
            json_tiles(json, &self->datasets.items[k].recipe, tiles[k]);
            rg_json_end(json);
        }
    rg_json_end(json);
    rg_json_whole(json, "tiles", total);
    rg_json_end(json);
}

static void report_share(const forecast *self, uint64_t rank) {
    const bool is_study = rg_is_study(self->datasets);
    rg_run tiles[RANDGRID_MAX_VARIABLES];
    rg_tiles_of_rank(self->datasets, rank, self->ranks, tiles);
    char label[32];
    snprintf(label, sizeof label, "rank %" PRIu64, rank);
    for (size_t k = 0; k < self->datasets.count; k++) {
        const rg_named_recipe *dataset = &self->datasets.items[k];
        const rg_layout layout = rg_layout_of(&dataset->recipe);
        const uint64_t bytes = rg_values_of_tiles(&layout, tiles[k]).count * layout.value_bytes;
        if (tiles[k].count == 0)
            continue;
        rg_report_line(label, "%s%s%s (%s)", is_study ? dataset->name + 1 : "",
                       is_study ? ": " : "", rg_describe_tiles(&dataset->recipe, tiles[k]).text,
                       rg_size_words((double)bytes).text);
        label[0] = '\0';
    }
    if (label[0])
        rg_report_line(label, "no tiles (%s)", rg_size_words(0).text);
}

static void forecast_json(const forecast *self) {
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", self->settings->path);
    json_datasets(&json, self->datasets);
    rg_json_whole(&json, "file_bytes", self->needs.file_bytes);
    if (self->needs.free_bytes != RG_UNKNOWN_SPACE)
        rg_json_whole(&json, "free_bytes", self->needs.free_bytes);
    rg_json_flag(&json, "fits", self->needs.fits);
    rg_json_whole(&json, "memory_bytes_per_rank", self->needs.memory_bytes);
    rg_json_whole(&json, "ranks", self->ranks);
    rg_json_list(&json, "shares");
    for (uint64_t rank = 0; rank < self->ranks; rank++)
        json_share(&json, self, rank);
    rg_json_end(&json);
    rg_json_end(&json);
}

static void forecast_text(const forecast *self) {
    rg_report_title(self->settings->path, ": a plan for %" PRIu64 " rank%s; nothing is written",
                    self->ranks, rg_plural(self->ranks));
    rg_report_total_size(self->datasets);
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
        report_share(self, rank);
    }
}

static randgrid_status dry_run(const rg_request *request, const rg_generate_settings *settings) {
    const rg_options *options = &request->options;
    forecast self = {.settings = settings,
                     .datasets = request->datasets,
                     .ranks = options->ranks ? options->ranks : (uint64_t)request->job.team->size};
    RG_TRY(rg_job_estimate(&request->job, settings, self.datasets, self.ranks, &self.needs));
    if (rg_speaks(request))
        (options->json ? forecast_json : forecast_text)(&self);
    return RANDGRID_OK;
}

randgrid_status rg_generate(const rg_request *request) {
    const rg_options *options = &request->options;
    const rg_generate_settings settings = {.path = options->file,
                                           .inputs = request->inputs,
                                           .force = options->force,
                                           .hints = {options->hints, options->hint_count},
                                           .checkpoint_seconds = options->checkpoint_seconds};
    if (options->dry_run)
        return dry_run(request, &settings);
    const double started = rg_now();
    rg_generate_result result;
    const randgrid_status status =
        rg_job_generate(&request->job, &settings, request->datasets, &result);
    if (!rg_speaks(request))
        return status;
    if (options->json && (status == RANDGRID_OK || status == RG_STOPPED))
        report_json(options->file, request->datasets, &result, rg_now() - started);
    else if (status == RANDGRID_OK && !options->quiet)
        report_text(options->file, request->datasets, &result, rg_now() - started);
    return status;
}

// The command `digest`, which prints the digest that a recipe's file would have.
randgrid_status rg_digest_command(const rg_request *request) {
    const double started = rg_now();
    rg_backend_summary backends;
    RG_TRY(rg_job_digest(&request->job, request->datasets, &backends));
    const rg_digest digest = rg_file_digest(request->datasets);
    if (!rg_speaks(request))
        return RANDGRID_OK;
    if (!request->options.json) {
        puts(digest.hex);
        return RANDGRID_OK;
    }
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "digest", digest.hex);
    json_datasets(&json, request->datasets);
    rg_json_backends(&json, &backends);
    rg_json_object(&json, "seconds");
    rg_json_real(&json, "total", rg_now() - started);
    rg_json_end(&json);
    rg_json_end(&json);
    return RANDGRID_OK;
}
