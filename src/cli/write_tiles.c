#include "cli/write_tiles.h"

#include "base/clock.h"
#include "cli/progress.h"
#include "io/file/checkpoint.h"
#include "mpi/stop_signal.h"

// What the ranks add up after each round.
enum { WRITTEN, UNFINISHED, FAILED, STOPPING, CHECKPOINT_DUE, VOTES };

typedef struct {
    const rg_request *request;
    const rg_backend *backend;
    const rg_collective *collective;
    rg_write_tally *tally;
    rg_tile_stream stream;
    rg_checkpoint checkpoint;
    rg_progress progress;
    double last_lap, last_checkpoint;
} writer;

static void lap(writer *self, rg_phase phase) {
    const double now = rg_now();
    self->tally->seconds[phase] += now - self->last_lap;
    self->last_lap = now;
}

// Gives this rank's own outcome, and the sums of all ranks' votes.
static randgrid_status play_round(writer *self, uint64_t votes[VOTES]) {
    rg_tile tile = {0};
    const randgrid_status made =
        self->stream.left > 0
            ? rg_backend_outcome(self->backend, rg_tile_stream_next(&self->stream, &tile))
            : RANDGRID_OK;
    lap(self, RG_GENERATING);
    rg_collective_write(self->collective, tile.range, tile.values);
    const bool full =
        tile.values && rg_checkpoint_add(&self->checkpoint, tile.number, tile.checksum);
    votes[WRITTEN] = tile.values != NULL;
    votes[UNFINISHED] = self->stream.left > 0;
    votes[FAILED] = made != RANDGRID_OK;
    votes[STOPPING] = rg_stop_was_requested();
    votes[CHECKPOINT_DUE] =
        full || rg_now() - self->last_checkpoint >= self->request->options.checkpoint_seconds;
    rg_team_sum(self->request->team, votes, VOTES);
    lap(self, RG_WRITING);
    return made;
}

static randgrid_status play(writer *self, double bytes_per_tile) {
    for (uint64_t written = self->tally->tiles_done;;) {
        uint64_t votes[VOTES];
        const randgrid_status made = play_round(self, votes);
        written += votes[WRITTEN];
        rg_progress_show(&self->progress, bytes_per_tile * (double)written);
        const bool ends = !votes[UNFINISHED] || votes[FAILED] || votes[STOPPING];
        if (!ends && !votes[CHECKPOINT_DUE])
            continue;
        RG_TRY(rg_checkpoint_make(&self->checkpoint, self->collective));
        lap(self, RG_SYNCING);
        self->last_checkpoint = self->last_lap;
        self->tally->tiles_done = written;
        if (votes[FAILED])
            return rg_team_agree(self->request->team, made);
        if (ends)
            return votes[UNFINISHED] ? RG_STOPPED : RANDGRID_OK;
    }
}

randgrid_status rg_write_tiles(const rg_request *request, const rg_backend *backend,
                               rg_engine *engine, const rg_collective *collective,
                               const rg_run_list *mine, rg_write_tally *tally) {
    const randgrid_recipe *recipe = &request->dataset.recipe;
    const double bytes_per_tile = (double)rg_dataset_bytes(recipe) / (double)rg_tile_count(recipe);
    writer self = {
        .request = request,
        .backend = backend,
        .collective = collective,
        .tally = tally,
        .progress = rg_progress_start(request, recipe, bytes_per_tile * (double)tally->tiles_done),
        .last_lap = rg_now(),
        .last_checkpoint = rg_now()};
    randgrid_status status = rg_checkpoint_open(&self.checkpoint);
    if (status == RANDGRID_OK)
        status = rg_backend_outcome(backend,
                                    rg_tile_stream_open(&self.stream, recipe, engine, mine, false));
    status = rg_team_agree(request->team, status);
    if (status == RANDGRID_OK)
        status = play(&self, bytes_per_tile);
    rg_progress_end(&self.progress);
    rg_tile_stream_close(&self.stream);
    rg_checkpoint_close(&self.checkpoint);
    return status;
}
