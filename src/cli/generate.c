// randgrid generate: claim the name, open the engine, write what is missing, seal and rename.
#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/units.h"
#include "cli/describe.h"
#include "cli/recipe_options.h"
#include "cli/roster.h"
#include "cli/write_tiles.h"
#include "io/file/output.h"
#include "io/file/remaining.h"

typedef struct {
    rg_request *request;
    const rg_team *team;
    const randgrid_recipe *recipe;
    rg_hints hints;
    rg_backend backend;
    rg_roster roster;
    rg_output output;
    rg_output_finding found;
    rg_engine *engine;
    rg_store store;
    rg_run_list mine;
    uint64_t tiles_kept;
    rg_write_tally tally;
    rg_digest digest;
    double started;
} job;

static randgrid_status claim(job *self) {
    rg_request *request = self->request;
    const rg_team *team = self->team;
    RG_TRY(rg_team_broadcast(team,
                             rg_leads(team)
                                 ? rg_output_claim(&self->output, &request->dataset, &self->found)
                                 : RANDGRID_OK,
                             &self->found, sizeof self->found));
    if (self->output.lock.unsupported)
        rg_warn(request, "this file system has no locks, so nothing stops a second job from "
                         "writing the same file");
    if (self->found.state == RG_OUTPUT_RESUMED || self->found.state == RG_OUTPUT_COMPLETE)
        request->dataset = self->found.header.dataset;
    else if (request->options.sets_from_ranks)
        return rg_take_sets_from_ranks(&request->dataset, (uint64_t)team->size);
    return RANDGRID_OK;
}

static rg_run first_share(const job *self) {
    const bool by_set =
        self->request->options.sets_from_ranks && self->found.state != RG_OUTPUT_RESUMED;
    return rg_tiles_of_rank(self->recipe, by_set, (uint64_t)self->team->rank,
                            (uint64_t)self->team->size);
}

static randgrid_status open_engine(job *self) {
    const rg_run share = first_share(self);
    RG_TRY(rg_backend_check_sample(&self->backend, self->recipe, share.count ? share.first : 0));
    return rg_backend_open(&self->backend, self->recipe, share.count, &self->engine);
}

static randgrid_status open_partial(job *self) {
    const rg_team *team = self->team;
    const char *partial = self->output.partial.text;
    const uint64_t tiles = rg_tile_count(self->recipe);
    if (self->found.state == RG_OUTPUT_RESTARTED)
        rg_note(self->request, "'%s' cannot be opened, so it holds no work: starting again",
                partial);
    RG_TRY(rg_team_broadcast(team,
                             rg_leads(team)
                                 ? rg_output_prepare(&self->output, &self->request->dataset,
                                                     self->found.state, self->hints)
                                 : RANDGRID_OK,
                             NULL, 0));
    RG_TRY(rg_store_open(&self->store, team, partial, true));
    if (self->found.state != RG_OUTPUT_RESUMED)
        return rg_team_agree(team, rg_run_list_add(&self->mine, first_share(self)));
    uint64_t remaining = 0;
    RG_TRY(rg_share_remaining(&self->store, team, &self->mine, &remaining));
    self->tally.tiles_done = self->tiles_kept = tiles - remaining;
    rg_note(self->request, "resuming '%s': kept %" PRIu64 " of %" PRIu64 " tiles (%.1f%%)", partial,
            self->tiles_kept, tiles, 100 * (double)self->tiles_kept / (double)tiles);
    return RANDGRID_OK;
}

static randgrid_status fill_partial(job *self) {
    rg_collective collective;
    RG_TRY(rg_collective_open(&collective, self->team, &self->store, self->hints));
    const randgrid_status status = rg_write_tiles(self->request, &self->backend, self->engine,
                                                  &collective, &self->mine, &self->tally);
    rg_collective_close(&collective);
    if (status == RANDGRID_OK)
        return RANDGRID_OK;
    return RG_FAIL(status,
                   "%s. '%s' keeps %" PRIu64 " of %" PRIu64
                   " tiles: run the same command again to go on",
                   status == RG_STOPPED ? "stopped at a checkpoint" : rg_error_message(),
                   self->output.partial.text, self->tally.tiles_done, rg_tile_count(self->recipe));
}

// The record, and not this run's count, decides whether the file is whole.
static randgrid_status publish(job *self) {
    rg_store *store = &self->store;
    uint64_t undone;
    RG_TRY(rg_store_count_missing(store, (rg_run){0, rg_tile_count(self->recipe)}, &undone));
    if (undone > 0)
        return RG_FAILURE("%" PRIu64
                          " tiles of '%s' are not marked done. Do all ranks see the same "
                          "file? Run the same command again to go on",
                          undone, store->file.path);
    RG_TRY(rg_store_digest(store, &self->digest));
    return rg_output_publish(&self->output, &self->digest);
}

static randgrid_status finish(job *self) {
    const rg_team *team = self->team;
    const double started = rg_now();
    // NFS shows a node the others' writes once they have closed the file and it has opened it anew.
    rg_store_close(&self->store);
    MPI_Barrier(team->all);
    randgrid_status status = RANDGRID_OK;
    if (rg_leads(team))
        status = rg_file_open(&self->store.file, self->output.partial.text, false) ? RG_FAILED
                                                                                   : publish(self);
    self->tally.seconds[RG_SYNCING] += rg_now() - started;
    return rg_team_broadcast(team, status, NULL, 0);
}

static void report_json(const job *self, const char *status, double seconds) {
    static const char *const phases[RG_PHASES] = {"generating", "writing", "syncing"};
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", self->output.path);
    rg_json_text(&json, "status", status);
    rg_json_flag(&json, "complete", self->digest.hex[0]);
    rg_json_text(&json, "digest", self->digest.hex[0] ? self->digest.hex : NULL);
    rg_json_dataset(&json, &self->request->dataset);
    rg_json_whole(&json, "tiles_kept", self->tiles_kept);
    rg_json_whole(&json, "tiles_done", self->tally.tiles_done);
    rg_json_roster(&json, &self->roster);
    rg_json_object(&json, "seconds");
    for (int phase = 0; phase < RG_PHASES; phase++)
        rg_json_real(&json, phases[phase], self->tally.seconds[phase]);
    rg_json_real(&json, "total", seconds);
    rg_json_end(&json);
    rg_json_end(&json);
}

static void report_text(const job *self, double seconds) {
    const bool worked = self->found.state != RG_OUTPUT_COMPLETE;
    printf("%s %s\n", self->output.path, worked ? "is complete" : "is already complete");
    rg_report_size(&self->request->dataset);
    rg_report_line("digest", "%s", self->digest.hex);
    if (!worked)
        return;
    const double *phases = self->tally.seconds;
    const double part = 1 - (double)self->tiles_kept / (double)rg_tile_count(self->recipe);
    const double bytes = part * (double)rg_dataset_bytes(self->recipe);
    rg_report_line("back end", "%s", self->roster.text);
    rg_report_line("time", "%s at %s/s: generating %s, writing %s, syncing %s",
                   rg_time_words(seconds).text, rg_size_words(bytes / seconds).text,
                   rg_time_words(phases[RG_GENERATING]).text,
                   rg_time_words(phases[RG_WRITING]).text, rg_time_words(phases[RG_SYNCING]).text);
}

static void report(job *self, randgrid_status status) {
    const rg_options *options = &self->request->options;
    const double seconds = rg_now() - self->started;
    rg_team_combine(self->team, MPI_SUM, self->tally.seconds, RG_PHASES);
    for (int phase = 0; phase < RG_PHASES; phase++)
        self->tally.seconds[phase] /= self->team->size;
    if (!rg_leads(self->team))
        return;
    const char *ending = self->found.state == RG_OUTPUT_COMPLETE ? "unchanged" : "written";
    if (options->json)
        report_json(self, status == RG_STOPPED ? "stopped" : ending, seconds);
    else if (status == RANDGRID_OK && !options->quiet)
        report_text(self, seconds);
}

static randgrid_status run(job *self) {
    RG_TRY(rg_backend_choose(self->request, &self->backend));
    RG_TRY(claim(self));
    rg_roster_call(self->request, &self->backend, self->recipe, &self->roster);
    if (self->found.state == RG_OUTPUT_COMPLETE) {
        self->digest = self->found.header.digest;
        self->tally.tiles_done = self->tiles_kept = rg_tile_count(self->recipe);
        return RANDGRID_OK;
    }
    RG_TRY(rg_team_agree(self->team, open_engine(self)));
    RG_TRY(open_partial(self));
    RG_TRY(fill_partial(self));
    return finish(self);
}

static randgrid_status check_output(job *self) {
    const char *path = self->output.path;
    RG_TRY(rg_hints_check(self->hints));
    if (!*rg_name_of(path))
        return RG_REFUSAL("'%s' names a folder, not a file", path);
    return rg_path_with_suffix(path, ".partial", &self->output.partial);
}

static void advise(const rg_request *request) {
    const randgrid_recipe *recipe = &request->dataset.recipe;
    if (recipe->type == RANDGRID_FLOAT64 && recipe->resolution == 32 &&
        rg_value_count(recipe) > UINT64_C(1) << 32)
        rg_note(request, "advice: one draw gives only 2^32 different values, so these must repeat; "
                         "--resolution 53 gives finer values and longer tails");
}

randgrid_status rg_generate(rg_request *request) {
    const rg_options *options = &request->options;
    job self = {.request = request,
                .team = request->team,
                .recipe = &request->dataset.recipe,
                .hints = {options->hints, options->hint_count},
                .output = {.path = options->file,
                           .force = options->force,
                           .any_sets = options->sets_from_ranks},
                .store = {.file = RG_NO_FILE},
                .started = rg_now()};
    RG_TRY(rg_team_agree(self.team, check_output(&self)));
    advise(request);
    if (options->dry_run)
        return rg_dry_run(request);
    const randgrid_status status = run(&self);
    if (self.engine)
        self.engine->close(self.engine);
    rg_run_list_free(&self.mine);
    rg_store_close(&self.store);
    rg_output_release(&self.output);
    if (status == RANDGRID_OK || status == RG_STOPPED)
        report(&self, status);
    return status;
}
