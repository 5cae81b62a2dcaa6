#include "job/write_tiles.h"

#include "base/clock.h"
#include "io/file/checkpoint.h"
#include "io/file/shared_pages.h"

// What the ranks add up after each round.
enum { WRITTEN, UNFINISHED, FAILED, STOPPING, CHECKPOINT_DUE, VOTES };

typedef struct {
    const rg_write_settings *settings;
    rg_write_tally *tally;
    rg_writer writer;
    rg_tile_stream *stream;
    uint64_t tiles_left;
    rg_checkpoint checkpoint;
    double phase_began, last_checkpoint;
} rounds;

static void end_phase(rounds *self, rg_phase phase) {
    const double now = rg_now();
    self->tally->seconds[phase] += now - self->phase_began;
    self->phase_began = now;
}

// Gives this rank's own status, and the sums of all ranks' votes.
static randgrid_status write_round(rounds *self, uint64_t votes[VOTES]) {
    const rg_write_settings *settings = self->settings;
    rg_tile tile = {0};
    const randgrid_status made =
        self->tiles_left > 0
            ? rg_backend_status(settings->backend, self->stream->next(self->stream, &tile))
            : RANDGRID_OK;
    end_phase(self, RG_GENERATING);
    rg_writer_write(&self->writer, tile.range, tile.values);
    bool full = false;
    if (tile.values) {
        full = rg_checkpoint_add(&self->checkpoint, tile.number, tile.checksum);
        self->tally->written += rg_tile_term(tile.number, tile.checksum);
        self->tiles_left--;
    }
    votes[WRITTEN] = tile.values != NULL;
    votes[UNFINISHED] = self->tiles_left > 0;
    votes[FAILED] = made != RANDGRID_OK && made != RG_STOPPED;
    votes[STOPPING] = !votes[FAILED] && rg_check_stop() == RG_STOPPED;
    votes[CHECKPOINT_DUE] =
        full || rg_now() - self->last_checkpoint >= settings->checkpoint_seconds;
    rg_team_sum(settings->job->team, votes, VOTES);
    end_phase(self, RG_WRITING);
    return made == RG_STOPPED ? RANDGRID_OK : made;
}

static randgrid_status write_rounds(rounds *self, rg_progress *progress, double bytes_per_tile) {
    for (uint64_t written = self->tally->tiles_done;;) {
        uint64_t votes[VOTES];
        const randgrid_status made = write_round(self, votes);
        written += votes[WRITTEN];
        rg_progress_set(progress, bytes_per_tile * (double)written);
        const bool ends = !votes[UNFINISHED] || votes[FAILED] || votes[STOPPING];
        if (!ends && !votes[CHECKPOINT_DUE])
            continue;
        RG_TRY(rg_checkpoint_make(&self->checkpoint, &self->writer));
        end_phase(self, RG_SYNCING);
        self->last_checkpoint = self->phase_began;
        self->tally->tiles_done = written;
        if (votes[FAILED])
            return rg_team_agree(self->settings->job->team, made);
        if (ends)
            return votes[UNFINISHED] ? RG_STOPPED : RANDGRID_OK;
    }
}

static randgrid_status open_and_write(rounds *self) {
    const rg_write_settings *settings = self->settings;
    const rg_layout *layout = &settings->plan->layout;
    const double bytes = (double)rg_dataset_bytes(layout);
    const double bytes_per_tile = bytes / (double)rg_tile_count(layout);
    RG_TRY(rg_writer_open(&self->writer, settings->job->team, settings->store, settings->hints));
    rg_progress progress =
        rg_progress_begin(settings->job, bytes_per_tile * (double)self->tally->tiles_done, bytes);
    self->phase_began = self->last_checkpoint = rg_now();
    const randgrid_status status = write_rounds(self, &progress, bytes_per_tile);
    rg_progress_end(&progress);
    rg_writer_close(&self->writer);
    return status;
}

static randgrid_status write_own_tiles(const rg_write_settings *settings, const rg_run_list *mine,
                                       rg_write_tally *tally) {
    rounds self = {.settings = settings, .tally = tally, .tiles_left = mine->total};
    randgrid_status status = rg_checkpoint_open(&self.checkpoint, settings->job->can_lose_writes);
    if (status == RANDGRID_OK && mine->total > 0)
        status = rg_backend_stream(settings->backend, settings->plan, mine, &self.stream);
    status = rg_team_agree(settings->job->team, status);
    if (status == RANDGRID_OK)
        status = open_and_write(&self);
    if (self.stream)
        self.stream->close(self.stream);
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
    if (!rg_spans_nodes(team) || rg_tiles_have_own_pages(&settings->store->header))
        return write_own_tiles(settings, mine, tally);
    gathered_tiles all = {.status = RANDGRID_OK};
    rg_team_gather(team, mine->runs, mine->length, sizeof *mine->runs, take_runs, &all);
    randgrid_status status = rg_team_agree(team, all.status);
    if (status == RANDGRID_OK)
        status = write_own_tiles(settings, &all.tiles, tally);
    rg_run_list_free(&all.tiles);
    return status;
}
