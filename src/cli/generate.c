// randgrid generate
#include "job/generate.h"

#include "base/clock.h"
#include "base/units.h"
#include "cli/describe.h"
#include "cli/dry_run.h"

static void report_json(const char *path, const rg_generate_result *result, double seconds) {
    static const char *const phases[RG_PHASES] = {"generating", "writing", "syncing"};
    const bool complete = result->digest.hex[0];
    const char *ending = result->was_complete ? "unchanged" : "written";
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", path);
    rg_json_text(&json, "status", complete ? ending : "stopped");
    rg_json_flag(&json, "complete", complete);
    rg_json_text(&json, "digest", complete ? result->digest.hex : NULL);
    rg_json_dataset(&json, &result->recipe);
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

static void report_text(const char *path, const rg_generate_result *result, double seconds) {
    rg_report_title(path, " is %s", result->was_complete ? "already complete" : "complete");
    rg_report_size(&result->recipe);
    rg_report_line("digest", "%s", result->digest.hex);
    if (result->was_complete)
        return;
    const rg_layout layout = rg_layout_of(&result->recipe);
    const double *phases = result->seconds;
    const double part = 1 - (double)result->tiles_kept / (double)rg_tile_count(&layout);
    const double bytes = part * (double)rg_dataset_bytes(&layout);
    rg_report_line("back end", "%s", result->backends.text);
    rg_report_line("time", "%s at %s/s: generating %s, writing %s, syncing %s",
                   rg_time_words(seconds).text, rg_size_words(bytes / seconds).text,
                   rg_time_words(phases[RG_GENERATING]).text,
                   rg_time_words(phases[RG_WRITING]).text, rg_time_words(phases[RG_SYNCING]).text);
}

randgrid_status rg_generate(const rg_request *request) {
    const rg_options *options = &request->options;
    const rg_generate_settings settings = {.path = options->file,
                                           .recipe = request->recipe,
                                           .inputs = {{"like", options->like},
                                                      {"table", options->table},
                                                      {"correlation", options->correlation}},
                                           .sets_from_ranks = options->sets_from_ranks,
                                           .force = options->force,
                                           .hints = {options->hints, options->hint_count},
                                           .checkpoint_seconds = options->checkpoint_seconds};
    if (options->dry_run)
        return rg_dry_run(request, &settings);
    const double started = rg_now();
    rg_generate_result result;
    const randgrid_status status = rg_job_generate(&request->job, &settings, &result);
    if (!rg_speaks(request))
        return status;
    if (options->json && (status == RANDGRID_OK || status == RG_STOPPED))
        report_json(options->file, &result, rg_now() - started);
    else if (status == RANDGRID_OK && !options->quiet)
        report_text(options->file, &result, rg_now() - started);
    return status;
}
