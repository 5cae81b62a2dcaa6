// The job claims the file's name and makes or finds the partial file. It then
// writes the missing tiles of all the datasets, and checks the tiles that earlier runs left. At the
// end it stores the digests and renames the file.
#include "job/generate.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/strings.h"
#include "base/system.h"
#include "io/file/nodes.h"
#include "job/check_tiles.h"
#include "recipe/encoding.h"
#include "recipe/request.h"

enum { BASE_MEMORY = 40 << 20 }; // for MPI, HDF5 and the program itself

// The work on one dataset.
typedef struct {
    rg_named_recipe *wanted;
    rg_plan plan;
    rg_dataset dataset;
    rg_run_list to_make, to_check; // this rank's tiles
    rg_run first_share;            // this rank's tiles if nothing is kept from an earlier run
    uint64_t written;              // the sum of rg_tile_term over the tiles that this rank wrote
    rg_tile_findings findings;
} part;

typedef struct {
    const rg_job *job;
    const rg_team *team;
    const rg_generate_settings *settings;
    rg_generate_result *result;
    rg_backend backend;
    rg_output output;
    rg_write_tally tally;
    part *parts;
    size_t part_count;
} generation;

// Lays one more dataset's `count` tiles after the `*position` tiles of those before it. Returns
// which of them lie in `share`, counting from the first of them.
static rg_run take_from_share(rg_run share, uint64_t *position, uint64_t count) {
    const rg_run mine = rg_overlap(share, (rg_run){*position, count});
    const uint64_t first = rg_min_u64(mine.first - *position, count);
    *position += count;
    return (rg_run){first, mine.count};
}

void rg_tiles_of_rank(rg_named_recipes datasets, uint64_t rank, uint64_t ranks, rg_run *tiles) {
    uint64_t total = 0;
    RG_EACH_NAMED_RECIPE (dataset, datasets)
        total += dataset->sets_from_ranks ? 0 : rg_total_tiles((rg_named_recipes){dataset, 1});
    const rg_run share = rg_even_part(total, rank, ranks);
    uint64_t position = 0;
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        const rg_layout layout = rg_layout_of(&dataset->recipe);
        *tiles++ = dataset->sets_from_ranks
                       ? rg_tiles_starting_in_blocks(&layout, rg_even_part(layout.nb, rank, ranks))
                       : take_from_share(share, &position, rg_tile_count(&layout));
    }
}

static randgrid_status for_each_part(generation *self,
                                     randgrid_status (*step)(generation *, part *)) {
    for (size_t k = 0; k < self->part_count; k++)
        RG_TRY(step(self, &self->parts[k]));
    return RANDGRID_OK;
}

static randgrid_status claim_name(generation *self) {
    const rg_team *team = self->team;
    rg_output *output = &self->output;
    RG_TRY(rg_check_same_file(team, output->path));
    RG_TRY(rg_team_broadcast(team, rg_leads(team) ? rg_output_claim(output) : RANDGRID_OK,
                             &output->state, sizeof output->state));
    if (output->lock.unsupported)
        rg_job_note(self->job, RG_WARNING,
                    "this file system has no locks, so nothing stops a second job from writing the "
                    "same file");
    return RANDGRID_OK;
}

// A file that exists keeps its own number of parameter sets, which only the leader has read.
static randgrid_status make_plan(generation *self, part *each) {
    const rg_output_state state = self->output.state;
    rg_named_recipe *wanted = each->wanted;
    if (state == RG_OUTPUT_RESUMED || state == RG_OUTPUT_COMPLETE)
        RG_TRY(rg_team_broadcast(self->team, RANDGRID_OK, &wanted->recipe.sets,
                                 sizeof wanted->recipe.sets));
    else if (wanted->sets_from_ranks)
        RG_TRY(rg_take_sets_from_ranks(&wanted->recipe, (uint64_t)self->team->size));
    return rg_team_agree(self->team, rg_plan_of_resolved(&wanted->recipe, &each->plan));
}

static randgrid_status accept_as_complete(generation *self, part *each) {
    self->result->tiles_kept += rg_tile_count(&each->plan.layout);
    self->tally.tiles_done = self->result->tiles_kept;
    return rg_team_broadcast(self->team, RANDGRID_OK, &each->wanted->digest, sizeof(rg_digest));
}

static void choose_first_shares(generation *self) {
    rg_run shares[RANDGRID_MAX_VARIABLES] = {{0}};
    rg_tiles_of_rank(self->output.datasets, (uint64_t)self->team->rank, (uint64_t)self->team->size,
                     shares);
    for (size_t k = 0; k < self->part_count; k++)
        self->parts[k].first_share = shares[k];
}

// Each rank checks its GPU on one tile: the first of its share, or else the file's first.
static randgrid_status check_gpu(generation *self) {
    const part *chosen = self->parts;
    for (size_t k = self->part_count; k-- > 0;)
        chosen = self->parts[k].first_share.count ? &self->parts[k] : chosen;
    const rg_run share = chosen->first_share;
    const randgrid_status status =
        rg_check_gpu_on_tile(&self->backend, &chosen->plan, share.count ? share.first : 0);
    // A request to stop is met at the first checkpoint, before which such a rank writes nothing.
    return rg_team_agree(self->team, status == RG_STOPPED ? RANDGRID_OK : status);
}

// For a file that is resumed, this leaves all of the missing and the unchecked tiles in the part's
// two lists, to be shared afterwards.
static randgrid_status open_dataset(generation *self, part *each) {
    const rg_team *team = self->team;
    const char *partial = self->output.partial.text;
    RG_TRY(rg_dataset_open(&each->dataset, team,
                           (rg_dataset_ref){partial, each->wanted->name, true}, true));
    if (rg_recipe_differences(&each->wanted->recipe, rg_dataset_recipe(&each->dataset)).count > 0)
        return RG_FAILURE("'%s' was replaced while it was being opened", partial);
    if (self->output.state != RG_OUTPUT_RESUMED)
        return rg_team_agree(team, rg_run_list_add(&each->to_make, each->first_share));
    // A partial file is marked complete just before it is renamed. It still counts as unfinished,
    // or the marks of a check that takes several runs would be read as damage.
    each->dataset.header.about.complete = false;
    RG_TRY(rg_list_marked_tiles(&each->dataset, team, RG_TILE_MISSING, &each->to_make));
    self->result->tiles_kept += rg_tile_count(&each->plan.layout) - each->to_make.total;
    return rg_list_marked_tiles(&each->dataset, team, RG_TILE_DONE, &each->to_check);
}

// Cuts a list down to the tiles at some positions in it.
static randgrid_status keep_part(rg_run_list *list, rg_run positions) {
    RG_RUN_LIST(whole);
    whole = *list;
    *list = (rg_run_list){0};
    return rg_run_list_add_part(list, &whole, positions);
}

// The missing tiles of all the datasets are shared as one list. The datasets are checked one after
// another, so the tiles to check are shared within each.
static randgrid_status share_marked_tiles(generation *self, uint64_t missing) {
    const rg_run share = rg_team_part(self->team, missing);
    uint64_t position = 0;
    for (part *each = self->parts; each < self->parts + self->part_count; each++) {
        RG_TRY(keep_part(&each->to_make, take_from_share(share, &position, each->to_make.total)));
        RG_TRY(keep_part(&each->to_check, rg_team_part(self->team, each->to_check.total)));
    }
    return RANDGRID_OK;
}

static randgrid_status open_partial(generation *self) {
    const char *partial = self->output.partial.text;
    if (self->output.state == RG_OUTPUT_RESTARTED)
        rg_job_note(self->job, RG_NOTE,
                    "'%s' cannot be opened, so it holds no work: starting again", partial);
    RG_TRY(RG_ON_LEADER(self->team, rg_output_prepare(&self->output, self->settings->hints)));
    RG_TRY(for_each_part(self, open_dataset));
    if (self->output.state != RG_OUTPUT_RESUMED)
        return RANDGRID_OK;
    const uint64_t tiles = rg_total_tiles(self->output.datasets);
    const uint64_t kept = self->result->tiles_kept;
    self->tally.tiles_done = kept;
    rg_job_note(self->job, RG_NOTE, "resuming '%s': kept %" PRIu64 " of %" PRIu64 " tiles (%.1f%%)",
                partial, kept, tiles, 100 * (double)kept / (double)tiles);
    return rg_team_agree(self->team, share_marked_tiles(self, tiles - kept));
}

static rg_write_settings write_settings_of(const generation *self) {
    return (rg_write_settings){self->job, &self->backend, self->settings->hints,
                               self->settings->checkpoint_seconds};
}

// Writes the tiles that are missing or, with `are_bad`, those that the check has found wrong.
static randgrid_status write_tiles(generation *self, bool are_bad) {
    const rg_write_settings settings = write_settings_of(self);
    rg_write_order orders[RANDGRID_MAX_VARIABLES];
    for (size_t k = 0; k < self->part_count; k++) {
        const part *each = &self->parts[k];
        orders[k] = (rg_write_order){&each->plan, &each->dataset,
                                     are_bad ? &each->findings.bad : &each->to_make, each->written};
    }
    const randgrid_status status =
        rg_write_tiles(&settings, orders, self->part_count, &self->tally);
    for (size_t k = 0; k < self->part_count; k++)
        self->parts[k].written = orders[k].written;
    return status;
}

static randgrid_status find_bad_kept_tiles(generation *self) {
    const rg_write_settings settings = write_settings_of(self);
    const part *end = self->parts + self->part_count;
    uint64_t bytes = 0;
    for (const part *each = self->parts; each < end; each++)
        bytes += each->to_check.total * rg_tile_bytes(&each->plan.layout);
    rg_team_sum(self->team, &bytes, 1);
    rg_progress progress = rg_progress_begin(self->job, 0, (double)bytes);
    randgrid_status status = RANDGRID_OK;
    for (part *each = self->parts; status == RANDGRID_OK && each < end; each++)
        status = rg_check_kept_tiles(&settings, &each->plan, &each->to_check, &each->findings,
                                     &progress);
    rg_progress_end(&progress);
    return status;
}

// This comes after all writing, so that a job which is stopped many times reads its kept tiles only
// once. They are compared with the recipe and not only with their checksums, since generating is
// quicker than the disk.
static randgrid_status check_kept_tiles(generation *self) {
    if (self->result->tiles_kept == 0)
        return RANDGRID_OK;
    RG_TRY(find_bad_kept_tiles(self));
    uint64_t bad = 0;
    for (size_t k = 0; k < self->part_count; k++)
        bad += self->parts[k].findings.bad.total;
    rg_team_sum(self->team, &bad, 1);
    if (bad == 0)
        return RANDGRID_OK;
    rg_job_note(self->job, RG_WARNING, "making %" PRIu64 " damaged tile%s of '%s' again", bad,
                rg_plural(bad), self->output.partial.text);
    self->result->tiles_remade += bad;
    self->result->tiles_kept -= bad;
    self->tally.tiles_done -= bad;
    return write_tiles(self, true);
}

static randgrid_status fill_partial(generation *self) {
    randgrid_status status = write_tiles(self, false);
    if (status == RANDGRID_OK)
        status = check_kept_tiles(self);
    if (status == RANDGRID_OK)
        return RANDGRID_OK;
    // The message below would be untrue of a file that has been removed or replaced.
    RG_TRY(RG_ON_LEADER(self->team, rg_file_check_name(&self->parts[0].dataset.file)));
    return RG_FAIL(
        status,
        "%s. '%s' keeps %" PRIu64 " of %" PRIu64 " tiles: run the same command again to go on",
        status == RG_STOPPED ? "stopped at a checkpoint" : rg_error_message(),
        self->output.partial.text, self->tally.tiles_done, rg_total_tiles(self->output.datasets));
}

static randgrid_status find_digest(generation *self, part *each) {
    if (self->output.state == RG_OUTPUT_RESUMED)
        RG_TRY(RG_ON_LEADER(self->team, rg_clear_check_marks(&each->dataset)));
    return rg_dataset_confirm(&each->dataset, self->team, each->written + each->findings.sound_sum,
                              &each->wanted->digest);
}

static randgrid_status generate(generation *self) {
    rg_generate_result *result = self->result;
    RG_TRY(claim_name(self));
    RG_TRY(for_each_part(self, make_plan));
    result->was_complete = self->output.state == RG_OUTPUT_COMPLETE;
    double cpu_seconds = 0;
    for (size_t k = 0; k < self->part_count && !result->was_complete; k++)
        cpu_seconds += rg_cpu_seconds_for(self->job, &self->parts[k].plan);
    RG_TRY(rg_backend_choose(self->job, cpu_seconds, &self->backend));
    rg_summarize_backends(self->job, &self->backend, &self->parts[0].plan, &result->backends);
    if (result->was_complete)
        return for_each_part(self, accept_as_complete);
    choose_first_shares(self);
    RG_TRY(check_gpu(self));
    RG_TRY(open_partial(self));
    RG_TRY(fill_partial(self));
    const double started = rg_now();
    RG_TRY(for_each_part(self, find_digest));
    RG_TRY(
        RG_ON_LEADER(self->team, rg_output_publish(&self->output, &self->parts[0].dataset.file)));
    result->seconds[RG_SYNCING] += rg_now() - started;
    return RANDGRID_OK;
}

// Completes the result, and releases all that the job holds.
static void finish(generation *self, randgrid_status status) {
    double *seconds = self->result->seconds;
    self->result->tiles_done = self->tally.tiles_done;
    for (int phase = 0; phase < RG_PHASES; phase++)
        seconds[phase] += self->tally.seconds[phase];
    for (part *each = self->parts; each < self->parts + self->part_count; each++) {
        if (status != RANDGRID_OK)
            each->wanted->digest = (rg_digest){""};
        rg_run_list_free(&each->to_make);
        rg_run_list_free(&each->to_check);
        rg_run_list_free(&each->findings.bad);
        rg_dataset_close(&each->dataset);
        rg_plan_release(&each->plan);
    }
    rg_output_release(&self->output);
    rg_team_combine(self->team, MPI_SUM, seconds, RG_PHASES);
    for (int phase = 0; phase < RG_PHASES; phase++)
        seconds[phase] /= self->team->size;
}

static randgrid_status check_settings(const rg_generate_settings *settings, rg_path *partial) {
    RG_TRY(rg_hints_check(settings->hints));
    if (!*rg_name_of(settings->path))
        return RG_REFUSAL("'%s' names a folder, not a file", settings->path);
    return rg_path_with_suffix(settings->path, ".partial", partial);
}

static void advise_on_resolution(const rg_job *job, const randgrid_recipe *recipe) {
    const rg_layout layout = rg_layout_of(recipe);
    if (recipe->type == RANDGRID_FLOAT64 && recipe->resolution == 32 &&
        !rg_generator_of(recipe)->is_quasi && rg_value_count(&layout) > UINT64_C(1) << 32)
        rg_job_note(job, RG_NOTE,
                    "advice: one draw gives only 2^32 different values, so these must repeat; "
                    "--resolution 53 gives finer values and longer tails");
}

randgrid_status rg_job_generate(const rg_job *job, const rg_generate_settings *settings,
                                rg_named_recipes datasets, rg_generate_result *result) {
    *result = (rg_generate_result){0};
    generation self = {.job = job,
                       .team = job->team,
                       .settings = settings,
                       .result = result,
                       .output = {.path = settings->path,
                                  .datasets = datasets,
                                  .inputs = settings->inputs,
                                  .force = settings->force}};
    RG_TRY(rg_team_agree(job->team, check_settings(settings, &self.output.partial)));
    part *parts = calloc(datasets.count, sizeof *parts);
    randgrid_status status = rg_team_agree(job->team, parts ? RANDGRID_OK : RG_NO_MEMORY());
    if (parts && status == RANDGRID_OK) {
        for (size_t k = 0; k < datasets.count; k++) {
            parts[k] = (part){.wanted = &datasets.items[k],
                              .dataset = RG_NO_DATASET,
                              .findings = {.dataset = &parts[k].dataset}};
            advise_on_resolution(job, &datasets.items[k].recipe);
        }
        self.parts = parts;
        self.part_count = datasets.count;
        status = generate(&self);
        finish(&self, status);
    }
    free(parts);
    return status;
}

static randgrid_status make_plan_for(const rg_job *job, rg_named_recipe *dataset, uint64_t ranks,
                                     rg_plan *plan) {
    if (dataset->sets_from_ranks)
        RG_TRY(rg_take_sets_from_ranks(&dataset->recipe, ranks));
    return rg_team_agree(job->team, rg_plan_of_resolved(&dataset->recipe, plan));
}

static void compare_with_free_space(const rg_job *job, const rg_path *partial,
                                    rg_job_needs *needs) {
    if (!rg_leads(job->team))
        return;
    needs->free_bytes = rg_free_bytes(partial->text);
    needs->fits = rg_space_check(partial->text, needs->file_bytes) == RANDGRID_OK;
    if (!needs->fits)
        snprintf(needs->why_not, sizeof needs->why_not, "%s", rg_error_message());
}

// Every dataset's tables are held for the whole job, but only one dataset's tiles at a time.
randgrid_status rg_job_estimate(const rg_job *job, const rg_generate_settings *settings,
                                rg_named_recipes datasets, uint64_t ranks, rg_job_needs *needs) {
    rg_path partial;
    rg_backend backend;
    RG_TRY(rg_team_agree(job->team, check_settings(settings, &partial)));
    double cpu_seconds = 0;
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        RG_PLAN(plan);
        advise_on_resolution(job, &dataset->recipe);
        RG_TRY(make_plan_for(job, dataset, ranks, &plan));
        cpu_seconds += rg_cpu_seconds_for(job, &plan);
    }
    RG_TRY(rg_backend_choose(job, cpu_seconds * job->team->size / (double)ranks, &backend));
    *needs = (rg_job_needs){.file_bytes = rg_file_bytes_needed(datasets),
                            .memory_bytes = BASE_MEMORY,
                            .is_on_gpu = backend.is_gpu};
    compare_with_free_space(job, &partial, needs);
    uint64_t buffer_bytes = 0;
    const uint64_t share = rg_divide_up(rg_total_tiles(datasets), ranks);
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        RG_PLAN(plan);
        rg_backend_summary backends;
        RG_TRY(make_plan_for(job, dataset, ranks, &plan));
        if (dataset == datasets.items)
            rg_summarize_backends(job, &backend, &plan, &backends);
        const uint64_t tiles = rg_min_u64(share, rg_tile_count(&plan.layout));
        needs->memory_bytes += plan.mapping.table.bytes + plan.stage.table.bytes +
                               3 * sizeof(double) * rg_count_numbers(&dataset->recipe);
        buffer_bytes = rg_max_u64(buffer_bytes, rg_backend_buffered_tiles(&backend, &plan, tiles) *
                                                    rg_tile_bytes(&plan.layout));
    }
    needs->memory_bytes += buffer_bytes;
    return RANDGRID_OK;
}
