#include "job/sweep.h"

#include "job/digest.h"
#include "job/visit.h"

typedef struct {
    const rg_sweep *sweep;
    rg_progress progress;
    uint64_t tiles_done; // by all ranks
} run;

static randgrid_status use_next(const rg_sweep *sweep, rg_tile_stream *stream, rg_run mine,
                                uint64_t *checksums) {
    rg_tile tile;
    RG_TRY(rg_backend_status(sweep->backend, stream->next(stream, &tile)));
    checksums[tile.number - mine.first] = tile.checksum;
    return sweep->use(sweep->context, &tile);
}

static randgrid_status sweep_stretch(void *context, rg_run mine, uint64_t *checksums) {
    run *self = context;
    const rg_sweep *sweep = self->sweep;
    const rg_run_list list = rg_run_list_of(&mine);
    const double tiles = (double)rg_tile_count(&sweep->plan->layout);
    rg_tile_stream *stream = NULL;
    randgrid_status status =
        mine.count ? rg_check_gpu_on_tile(sweep->backend, sweep->plan, mine.first) : RANDGRID_OK;
    if (mine.count && status == RANDGRID_OK)
        status = rg_backend_stream(sweep->backend, sweep->plan, &list, &stream);
    for (uint64_t round = 0;; round++) {
        if (stream && round < mine.count)
            status = use_next(sweep, stream, mine, checksums);
        uint64_t votes[] = {round < mine.count, status != RANDGRID_OK};
        rg_team_sum(sweep->job->team, votes, RG_LENGTH(votes));
        if (votes[0] == 0 || votes[1] > 0)
            break;
        self->tiles_done += votes[0];
        rg_progress_set(&self->progress,
                        (double)self->tiles_done / tiles * self->progress.total_bytes);
    }
    if (stream)
        stream->close(stream);
    return status;
}

randgrid_status rg_sweep_tiles(const rg_sweep *sweep, rg_digest *digest) {
    const rg_layout *layout = &sweep->plan->layout;
    run self = {sweep, rg_progress_begin(sweep->job, 0, (double)rg_dataset_bytes(layout)), 0};
    const randgrid_status status = rg_digest_by_stretches(sweep->job->team, rg_tile_count(layout),
                                                          sweep_stretch, &self, digest);
    rg_progress_end(&self.progress);
    return status;
}
