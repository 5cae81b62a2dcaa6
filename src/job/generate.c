// Claim the name, write what is missing, check what was kept, then seal and rename.
#include "job/generate.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/units.h"
#include "io/file/dataset.h"
#include "io/file/metadata.h"
#include "io/file/output.h"
#include "io/file/same_file.h"
#include "job/kept_tiles.h"
#include "job/tile_loop.h"
#include "recipe/encoding.h"
#include "recipe/request.h"

enum { BASE_MEMORY = 40 << 20 }; // MPI, HDF5 and the program itself

typedef struct {
    const rg_job *job;
    const rg_team *team;
    const rg_generate_settings *settings;
    rg_generate_result *result;
    rg_backend backend;
    rg_plan plan;
    rg_output output;
    rg_output_finding found;
    rg_dataset dataset;
    rg_run_list to_make, to_check;
    rg_tile_findings findings;
    rg_write_tally tally;
} run;

rg_run rg_tiles_of_rank(const rg_layout *layout, bool by_set, uint64_t rank, uint64_t ranks) {
    return by_set ? rg_tiles_starting_in_blocks(layout, rg_even_part(layout->nb, rank, ranks))
                  : rg_even_part(rg_tile_count(layout), rank, ranks);
}

static randgrid_status claim(run *self) {
    const rg_team *team = self->team;
    rg_output_finding *found = &self->found;
    randgrid_recipe *recipe = &self->result->recipe;
    RG_TRY(rg_check_same_file(team, self->output.path));
    RG_TRY(rg_team_broadcast(
        team, rg_leads(team) ? rg_output_claim(&self->output, recipe, found) : RANDGRID_OK,
        &found->state, sizeof found->state));
    if (self->output.lock.unsupported)
        rg_job_note(self->job, RG_WARNING,
                    "this file system has no locks, so nothing stops a second job from writing the "
                    "same file");
    if (found->state == RG_OUTPUT_RESUMED || found->state == RG_OUTPUT_COMPLETE) {
        RG_TRY(rg_header_broadcast(team, RANDGRID_OK, &found->header));
        *recipe = found->header.about.recipe;
    } else if (self->settings->sets_from_ranks) {
        RG_TRY(rg_take_sets_from_ranks(recipe, (uint64_t)team->size));
    }
    return rg_team_agree(team, rg_plan_of_resolved(recipe, &self->plan));
}

static rg_run first_share(const run *self) {
    const bool by_set = self->settings->sets_from_ranks && self->found.state != RG_OUTPUT_RESUMED;
    return rg_tiles_of_rank(&self->plan.layout, by_set, (uint64_t)self->team->rank,
                            (uint64_t)self->team->size);
}

static randgrid_status share_tiles(run *self) {
    if (self->found.state != RG_OUTPUT_RESUMED)
        return rg_team_agree(self->team, rg_run_list_add(&self->to_make, first_share(self)));
    const uint64_t tiles = rg_tile_count(&self->plan.layout);
    uint64_t remaining = 0;
    uint64_t unchecked = 0;
    RG_TRY(rg_share_marked_tiles(&self->dataset, self->team, RG_TILE_MISSING, &self->to_make,
                                 &remaining));
    RG_TRY(rg_share_marked_tiles(&self->dataset, self->team, RG_TILE_DONE, &self->to_check,
                                 &unchecked));
    const uint64_t kept = self->tally.tiles_done = self->result->tiles_kept = tiles - remaining;
    rg_job_note(self->job, RG_NOTE, "resuming '%s': kept %" PRIu64 " of %" PRIu64 " tiles (%.1f%%)",
                self->output.partial.text, kept, tiles, 100 * (double)kept / (double)tiles);
    return RANDGRID_OK;
}

static randgrid_status open_partial(run *self) {
    const rg_team *team = self->team;
    const randgrid_recipe *recipe = &self->result->recipe;
    const char *partial = self->output.partial.text;
    if (self->found.state == RG_OUTPUT_RESTARTED)
        rg_job_note(self->job, RG_NOTE,
                    "'%s' cannot be opened, so it holds no work: starting again", partial);
    RG_TRY(RG_ON_LEADER(
        team, rg_output_prepare(&self->output, recipe, self->found.state, self->settings->hints)));
    RG_TRY(rg_dataset_open(&self->dataset, team, rg_generated_dataset(partial), true));
    if (rg_recipe_differences(recipe, &self->dataset.header.about.recipe).count > 0)
        return RG_FAILURE("'%s' was replaced while it was being opened", partial);
    return share_tiles(self);
}

// This comes last so that a job which is stopped many times reads its kept tiles only once. They
// are compared with the recipe, which is quicker than the disk, and not only with their checksums.
static randgrid_status check_kept_tiles(run *self, const rg_write_settings *settings) {
    rg_generate_result *result = self->result;
    if (result->tiles_kept == 0)
        return RANDGRID_OK;
    RG_TRY(rg_check_kept_tiles(settings, &self->to_check, &self->findings));
    result->tiles_remade = self->findings.bad.total;
    rg_team_sum(self->team, &result->tiles_remade, 1);
    if (result->tiles_remade == 0)
        return RANDGRID_OK;
    rg_job_note(self->job, RG_WARNING, "making %" PRIu64 " damaged tile%s of '%s' again",
                result->tiles_remade, rg_plural(result->tiles_remade), self->output.partial.text);
    result->tiles_kept -= result->tiles_remade;
    self->tally.tiles_done -= result->tiles_remade;
    return rg_write_tiles(settings, &self->findings.bad, &self->tally);
}

static randgrid_status fill_partial(run *self) {
    const rg_write_settings settings = {
        self->job,      &self->backend,        &self->plan,
        &self->dataset, self->settings->hints, self->settings->checkpoint_seconds};
    randgrid_status status = rg_write_tiles(&settings, &self->to_make, &self->tally);
    if (status == RANDGRID_OK)
        status = check_kept_tiles(self, &settings);
    if (status == RANDGRID_OK)
        return RANDGRID_OK;
    // A file that has lost its name keeps nothing.
    RG_TRY(RG_ON_LEADER(self->team, rg_file_check_name(&self->dataset.file)));
    return RG_FAIL(
        status,
        "%s. '%s' keeps %" PRIu64 " of %" PRIu64 " tiles: run the same command again to go on",
        status == RG_STOPPED ? "stopped at a checkpoint" : rg_error_message(),
        self->output.partial.text, self->tally.tiles_done, rg_tile_count(&self->plan.layout));
}

static randgrid_status publish(run *self) {
    const rg_team *team = self->team;
    const double started = rg_now();
    rg_digest digest;
    if (self->found.state == RG_OUTPUT_RESUMED)
        RG_TRY(RG_ON_LEADER(team, rg_clear_check_marks(&self->dataset)));
    RG_TRY(rg_dataset_confirm(&self->dataset, team, self->tally.written + self->findings.sound_sum,
                              &digest));
    RG_TRY(RG_ON_LEADER(team, rg_output_publish(&self->output, &self->dataset.file, &digest)));
    self->result->digest = digest;
    self->tally.seconds[RG_SYNCING] += rg_now() - started;
    return RANDGRID_OK;
}

static randgrid_status generate(run *self) {
    rg_generate_result *result = self->result;
    RG_TRY(rg_backend_choose(self->job, &self->backend));
    RG_TRY(claim(self));
    rg_summarize_backends(self->job, &self->backend, &self->plan, &result->backends);
    result->was_complete = self->found.state == RG_OUTPUT_COMPLETE;
    if (result->was_complete) {
        result->digest = self->found.header.about.digest;
        self->tally.tiles_done = result->tiles_kept = rg_tile_count(&self->plan.layout);
        return RANDGRID_OK;
    }
    const rg_run share = first_share(self);
    const randgrid_status sampled =
        rg_check_gpu_on_tile(&self->backend, &self->plan, share.count ? share.first : 0);
    // A request to stop is met at the first checkpoint, before which such a rank writes nothing.
    RG_TRY(rg_team_agree(self->team, sampled == RG_STOPPED ? RANDGRID_OK : sampled));
    RG_TRY(open_partial(self));
    RG_TRY(fill_partial(self));
    return publish(self);
}

static randgrid_status check_settings(const rg_generate_settings *settings, rg_path *partial) {
    RG_TRY(rg_hints_check(settings->hints));
    if (!*rg_name_of(settings->path))
        return RG_REFUSAL("'%s' names a folder, not a file", settings->path);
    return rg_path_with_suffix(settings->path, ".partial", partial);
}

static randgrid_status begin(const rg_job *job, const rg_generate_settings *settings,
                             rg_path *partial) {
    const randgrid_recipe *recipe = &settings->recipe;
    const rg_layout layout = rg_layout_of(recipe);
    RG_TRY(rg_team_agree(job->team, check_settings(settings, partial)));
    if (recipe->type == RANDGRID_FLOAT64 && recipe->resolution == 32 &&
        rg_value_count(&layout) > UINT64_C(1) << 32)
        rg_job_note(job, RG_NOTE,
                    "advice: one draw gives only 2^32 different values, so these must repeat; "
                    "--resolution 53 gives finer values and longer tails");
    return RANDGRID_OK;
}

randgrid_status rg_job_generate(const rg_job *job, const rg_generate_settings *settings,
                                rg_generate_result *result) {
    *result = (rg_generate_result){.recipe = settings->recipe};
    run self = {.job = job,
                .team = job->team,
                .settings = settings,
                .result = result,
                .output = {.path = settings->path,
                           .inputs = settings->inputs,
                           .force = settings->force,
                           .any_sets = settings->sets_from_ranks},
                .dataset = RG_NO_DATASET,
                .findings = {.dataset = &self.dataset}};
    RG_TRY(begin(job, settings, &self.output.partial));
    const randgrid_status status = generate(&self);
    rg_run_list_free(&self.to_make);
    rg_run_list_free(&self.to_check);
    rg_run_list_free(&self.findings.bad);
    rg_dataset_close(&self.dataset);
    rg_output_release(&self.output);
    rg_plan_release(&self.plan);
    result->tiles_done = self.tally.tiles_done;
    rg_team_combine(job->team, MPI_SUM, self.tally.seconds, RG_PHASES);
    for (int phase = 0; phase < RG_PHASES; phase++)
        result->seconds[phase] = self.tally.seconds[phase] / job->team->size;
    return status;
}

randgrid_status rg_job_estimate(const rg_job *job, const rg_generate_settings *settings,
                                uint64_t ranks, rg_job_needs *needs) {
    rg_path partial;
    rg_backend backend;
    RG_PLAN(plan);
    rg_backend_summary backends;
    *needs = (rg_job_needs){.recipe = settings->recipe};
    RG_TRY(begin(job, settings, &partial));
    if (settings->sets_from_ranks)
        RG_TRY(rg_take_sets_from_ranks(&needs->recipe, ranks));
    RG_TRY(rg_backend_choose(job, &backend));
    RG_TRY(rg_team_agree(job->team, rg_plan_of_resolved(&needs->recipe, &plan)));
    rg_summarize_backends(job, &backend, &plan, &backends);
    const uint64_t tiles =
        rg_tiles_of_rank(&plan.layout, settings->sets_from_ranks, 0, ranks).count;
    needs->file_bytes = rg_file_bytes_needed(&needs->recipe);
    needs->memory_bytes =
        BASE_MEMORY + plan.mapping.table.bytes +
        3 * sizeof(double) * rg_count_numbers(&needs->recipe) +
        rg_backend_buffered_tiles(&backend, &plan, tiles) * rg_tile_bytes(&plan.layout);
    needs->is_on_gpu = backend.is_gpu;
    return RANDGRID_OK;
}
