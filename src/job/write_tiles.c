#include "job/write_tiles.h"

#include "base/system.h"
#include "io/file/nodes.h"
#include "io/file/writer.h"
#include "job/tile_loop.h"

typedef struct {
    const rg_write_settings *settings;
    rg_write_tally *tally;
    rg_writer writer;
    rg_rounds rounds;
    double last_checkpoint; // the time at which the last checkpoint ended
    double syncing_seconds;
} writing;

static void write_round(void *context, rg_tile_batch tiles) {
    writing *self = context;
    const bool is_full = rg_writer_write(&self->writer, tiles);
    for (const rg_tile *tile = tiles.tiles; tiles.count > 0; tile++, tiles.count--)
        self->tally->written += rg_tile_term(tile->number, tile->checksum);
    self->rounds.is_checkpoint_due =
        is_full || rg_now() - self->last_checkpoint >= self->settings->checkpoint_seconds;
}

static randgrid_status make_checkpoint(void *context) {
    writing *self = context;
    const double started = rg_now();
    RG_TRY(rg_writer_checkpoint(&self->writer, self->settings->job->can_lose_writes));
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

// Where tiles share pages, only one node may write them. Such files are small, so the leader takes
// every rank's tiles.
randgrid_status rg_write_tiles(const rg_write_settings *settings, const rg_run_list *mine,
                               rg_write_tally *tally) {
    const rg_team *team = settings->job->team;
    writing self = {.settings = settings,
                    .tally = tally,
                    .rounds = {.write_together = write_round,
                               .checkpoint = make_checkpoint,
                               .tiles_done = tally->tiles_done}};
    if (!rg_spans_nodes(team) || rg_tiles_have_own_pages(&settings->dataset->header))
        return write_in_rounds(&self, mine);
    RG_RUN_LIST(all);
    RG_TRY(rg_team_gather_runs(team, mine, &all));
    return write_in_rounds(&self, &all);
}
