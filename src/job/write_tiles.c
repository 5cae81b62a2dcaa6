#include "job/write_tiles.h"

#include "base/clock.h"
#include "io/file/checkpoint.h"
#include "io/file/shared_pages.h"
#include "job/tile_loop.h"

typedef struct {
    const rg_write_settings *settings;
    rg_write_tally *tally;
    rg_writer writer;
    rg_rounds rounds;
    rg_checkpoint checkpoint;
    double last_checkpoint; // the time at which the last checkpoint ended
    double syncing_seconds;
} writing;

static randgrid_status write_tile(void *context, const rg_tile *tile) {
    writing *self = context;
    rg_writer_write(&self->writer, tile->range, tile->values);
    bool is_full = false;
    if (tile->range.count > 0) {
        is_full = rg_checkpoint_add(&self->checkpoint, tile->number, tile->checksum);
        self->tally->written += rg_tile_term(tile->number, tile->checksum);
    }
    self->rounds.is_checkpoint_due =
        is_full || rg_now() - self->last_checkpoint >= self->settings->checkpoint_seconds;
    return RANDGRID_OK;
}

static randgrid_status make_checkpoint(void *context) {
    writing *self = context;
    const double started = rg_now();
    RG_TRY(rg_checkpoint_make(&self->checkpoint, &self->writer));
    self->last_checkpoint = rg_now();
    self->syncing_seconds += self->last_checkpoint - started;
    self->tally->tiles_done = self->rounds.tiles_done;
    return RANDGRID_OK;
}

static randgrid_status write_in_rounds(writing *self, const rg_run_list *mine) {
    const rg_write_settings *settings = self->settings;
    const rg_layout *layout = &settings->plan->layout;
    const double bytes = (double)rg_dataset_bytes(layout);
    const double share_done = (double)self->tally->tiles_done / (double)rg_tile_count(layout);
    RG_TRY(rg_writer_open(&self->writer, settings->job->team, settings->dataset, settings->hints));
    rg_progress progress = rg_progress_begin(settings->job, share_done * bytes, bytes);
    const rg_tile_loop loop = {.job = settings->job,
                               .layout = layout,
                               .plan = settings->plan,
                               .backend = settings->backend,
                               .needs_values = true,
                               .use = write_tile,
                               .context = self,
                               .progress = &progress,
                               .rounds = &self->rounds};
    const double started = self->last_checkpoint = rg_now();
    const randgrid_status status = rg_for_each_tile(&loop, mine);
    double *seconds = self->tally->seconds;
    seconds[RG_GENERATING] += self->rounds.generating_seconds;
    seconds[RG_SYNCING] += self->syncing_seconds;
    seconds[RG_WRITING] +=
        rg_now() - started - self->rounds.generating_seconds - self->syncing_seconds;
    rg_progress_end(&progress);
    rg_writer_close(&self->writer);
    return status;
}

static randgrid_status write_own_tiles(const rg_write_settings *settings, const rg_run_list *mine,
                                       rg_write_tally *tally) {
    writing self = {.settings = settings,
                    .tally = tally,
                    .rounds = {.checkpoint = make_checkpoint, .tiles_done = tally->tiles_done}};
    randgrid_status status = rg_team_agree(
        settings->job->team, rg_checkpoint_open(&self.checkpoint, settings->job->can_lose_writes));
    if (status == RANDGRID_OK)
        status = write_in_rounds(&self, mine);
    rg_checkpoint_close(&self.checkpoint);
    return status;
}

typedef struct {
    rg_run_list tiles;
    randgrid_status status;
} gathered_tiles;

static void take_runs(void *context, const void *runs, size_t count) {
    gathered_tiles *self = context;
    for (size_t k = 0; k < count && self->status == RANDGRID_OK; k++)
        self->status = rg_run_list_add(&self->tiles, ((const rg_run *)runs)[k]);
}

// Where tiles share pages, only one node may write them. Such files are small, so the leader takes
// every rank's tiles.
randgrid_status rg_write_tiles(const rg_write_settings *settings, const rg_run_list *mine,
                               rg_write_tally *tally) {
    const rg_team *team = settings->job->team;
    if (!rg_spans_nodes(team) || rg_tiles_have_own_pages(&settings->dataset->header))
        return write_own_tiles(settings, mine, tally);
    gathered_tiles all = {.status = RANDGRID_OK};
    rg_team_gather(team, mine->runs, mine->length, sizeof *mine->runs, take_runs, &all);
    randgrid_status status = rg_team_agree(team, all.status);
    if (status == RANDGRID_OK)
        status = write_own_tiles(settings, &all.tiles, tally);
    rg_run_list_free(&all.tiles);
    return status;
}
