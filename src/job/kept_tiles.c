#include "job/kept_tiles.h"

#include <math.h>

#include "base/clock.h"

// A batch is the tiles that a rank checks between two meetings of the ranks. Batches double in size
// until one takes a fair part of the time between checkpoints, or LONGEST_BATCH_SECONDS.
enum { FIRST_BATCH = 16, LARGEST_BATCH = 1 << 18, LONGEST_BATCH_SECONDS = 5 };

// What the ranks add up after each batch.
enum { UNFINISHED, STOPPING, BAD_TILES, CHECKPOINT_DUE, VOTES };

typedef struct {
    const rg_dataset *dataset;
    rg_tile_mark mark;
    randgrid_status status;
} marker;

static void mark_runs(void *context, const void *runs, size_t count) {
    marker *self = context;
    for (size_t k = 0; k < count && self->status == RANDGRID_OK; k++)
        self->status = rg_dataset_mark_tiles(self->dataset, ((const rg_run *)runs)[k], self->mark);
}

// Bad tiles are marked as missing, so that the next run makes them without reading them again.
static randgrid_status record_findings(const rg_write_settings *settings,
                                       const rg_tile_findings *findings) {
    const rg_team *team = settings->job->team;
    const rg_run_list *sound = findings->sound;
    marker self = {settings->dataset, RG_TILE_CHECKED, RANDGRID_OK};
    rg_team_gather(team, sound->runs, sound->length, sizeof(rg_run), mark_runs, &self);
    self.mark = RG_TILE_MISSING;
    rg_team_gather(team, findings->bad.runs, findings->bad.length, sizeof(rg_run), mark_runs,
                   &self);
    if (rg_leads(team) && self.status == RANDGRID_OK)
        self.status = rg_file_sync(&settings->dataset->file);
    rg_run_list_free(findings->sound);
    return rg_team_agree(team, self.status);
}

static randgrid_status check_batch(const rg_write_settings *settings, const rg_run_list *mine,
                                   rg_run positions, rg_tile_findings *findings,
                                   rg_progress *progress) {
    rg_run_list batch = {0};
    randgrid_status status = rg_run_list_add_part(&batch, mine, positions);
    if (status == RANDGRID_OK)
        status = rg_find_bad_tiles(findings, settings->backend, settings->plan, &batch, progress);
    rg_run_list_free(&batch);
    rg_run_list_sort(findings->sound);
    return status;
}

static randgrid_status check_in_batches(const rg_write_settings *settings, const rg_run_list *mine,
                                        rg_tile_findings *findings, rg_progress *progress) {
    const rg_team *team = settings->job->team;
    const double batch_seconds = fmin(settings->checkpoint_seconds / 4, LONGEST_BATCH_SECONDS);
    double last_checkpoint = rg_now();
    for (uint64_t first = 0, size = FIRST_BATCH;;) {
        const double started = rg_now();
        const rg_run positions = {first, rg_min_u64(size, mine->total - first)};
        const randgrid_status status = check_batch(settings, mine, positions, findings, progress);
        RG_TRY(rg_team_agree(team, status == RG_STOPPED ? RANDGRID_OK : status));
        first += positions.count;
        if (rg_now() - started < batch_seconds)
            size = rg_min_u64(2 * size, LARGEST_BATCH);
        uint64_t votes[VOTES] = {[UNFINISHED] = findings->regenerated < mine->total,
                                 [STOPPING] = rg_check_stop() == RG_STOPPED,
                                 [BAD_TILES] = findings->bad.total,
                                 [CHECKPOINT_DUE] =
                                     rg_now() - last_checkpoint >= settings->checkpoint_seconds};
        rg_team_sum(team, votes, VOTES);
        // A finished check needs no record unless tiles are to be made, which may be stopped in
        // turn.
        if (votes[UNFINISHED] ? votes[STOPPING] || votes[CHECKPOINT_DUE] : votes[BAD_TILES] > 0) {
            RG_TRY(record_findings(settings, findings));
            last_checkpoint = rg_now();
        }
        if (!votes[UNFINISHED] || votes[STOPPING])
            return votes[UNFINISHED] ? RG_STOPPED : RANDGRID_OK;
    }
}

static randgrid_status add_terms_of_checked_tiles(const rg_dataset *dataset, uint64_t *sum) {
    rg_run_list checked = {0};
    const rg_run all = {0, rg_tile_count(&dataset->header.layout)};
    randgrid_status status = rg_dataset_find_tiles(dataset, all, RG_TILE_CHECKED, &checked);
    if (status == RANDGRID_OK)
        status = rg_dataset_add_terms(dataset, &checked, sum);
    rg_run_list_free(&checked);
    return status;
}

randgrid_status rg_check_kept_tiles(const rg_write_settings *settings, const rg_run_list *mine,
                                    rg_tile_findings *findings) {
    const rg_team *team = settings->job->team;
    const rg_dataset *dataset = settings->dataset;
    rg_file_drop_cache(&dataset->file);
    RG_TRY(rg_team_agree(team, rg_leads(team)
                                   ? add_terms_of_checked_tiles(dataset, &findings->sound_sum)
                                   : RANDGRID_OK));
    uint64_t tiles = mine->total;
    rg_team_sum(team, &tiles, 1);
    rg_progress progress = rg_progress_begin(
        settings->job, 0, (double)tiles * (double)rg_tile_bytes(&settings->plan->layout));
    rg_run_list sound_tiles = {0};
    findings->sound = &sound_tiles;
    const randgrid_status status = check_in_batches(settings, mine, findings, &progress);
    findings->sound = NULL;
    rg_run_list_free(&sound_tiles);
    rg_progress_end(&progress);
    return status;
}

randgrid_status rg_clear_check_marks(const rg_dataset *dataset) {
    rg_run_list checked = {0};
    const rg_run all = {0, rg_tile_count(&dataset->header.layout)};
    marker self = {dataset, RG_TILE_DONE,
                   rg_dataset_find_tiles(dataset, all, RG_TILE_CHECKED, &checked)};
    mark_runs(&self, checked.runs, checked.length);
    if (self.status == RANDGRID_OK && checked.total > 0)
        self.status = rg_file_sync(&dataset->file);
    rg_run_list_free(&checked);
    return self.status;
}
