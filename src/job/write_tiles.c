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

// The context of one dataset's loop.
typedef struct {
    writing *all;
    rg_write_order *order;
    size_t number;
} target;

static void write_round(void *context, rg_tile_batch tiles) {
    const target *to = context;
    writing *self = to->all;
    const bool is_full = rg_writer_write(&self->writer, to->number, tiles);
    for (const rg_tile *tile = tiles.tiles; tiles.count > 0; tile++, tiles.count--)
        to->order->written += rg_tile_term(tile->number, tile->checksum);
    self->rounds.is_checkpoint_due =
        is_full || rg_now() - self->last_checkpoint >= self->settings->checkpoint_seconds;
}

static randgrid_status make_checkpoint(void *context) {
    writing *self = ((const target *)context)->all;
    const double started = rg_now();
    RG_TRY(rg_writer_checkpoint(&self->writer, self->settings->job->can_lose_writes));
    self->last_checkpoint = rg_now();
    self->syncing_seconds += self->last_checkpoint - started;
    self->tally->tiles_done = self->rounds.tiles_done;
    return RANDGRID_OK;
}

// The progress starts from the bytes that no rank has to write.
static rg_progress begin_progress(const rg_job *job, const rg_write_order *orders, size_t count) {
    uint64_t total = 0;
    uint64_t missing = 0;
    for (const rg_write_order *order = orders; order < orders + count; order++) {
        const rg_layout *layout = &order->plan->layout;
        total += rg_dataset_bytes(layout);
        for (size_t k = 0; k < order->tiles->length; k++)
            missing +=
                rg_values_of_tiles(layout, order->tiles->runs[k]).count * layout->value_bytes;
    }
    rg_team_sum(job->team, &missing, 1);
    return rg_progress_begin(job, (double)(total - missing), (double)total);
}

static randgrid_status write_in_rounds(writing *self, rg_write_order *orders, size_t count) {
    const rg_write_settings *settings = self->settings;
    const rg_dataset *datasets[RANDGRID_MAX_VARIABLES] = {0};
    target targets[RANDGRID_MAX_VARIABLES];
    rg_tile_task tasks[RANDGRID_MAX_VARIABLES];
    rg_progress progress;
    for (size_t k = 0; k < count; k++) {
        datasets[k] = orders[k].dataset;
        targets[k] = (target){self, &orders[k], k};
        tasks[k] = (rg_tile_task){{.job = settings->job,
                                   .layout = &orders[k].plan->layout,
                                   .plan = orders[k].plan,
                                   .backend = settings->backend,
                                   .needs_values = true,
                                   .context = &targets[k],
                                   .progress = &progress,
                                   .rounds = &self->rounds},
                                  orders[k].tiles};
    }
    RG_TRY(rg_writer_open(&self->writer, settings->job->team, datasets, count, settings->hints));
    progress = begin_progress(settings->job, orders, count);
    const double started = self->last_checkpoint = rg_now();
    const randgrid_status status = rg_run_tile_tasks(tasks, count);
    double *seconds = self->tally->seconds;
    seconds[RG_GENERATING] += self->rounds.generating_seconds;
    seconds[RG_SYNCING] += self->syncing_seconds;
    seconds[RG_WRITING] +=
        rg_now() - started - self->rounds.generating_seconds - self->syncing_seconds;
    rg_progress_end(&progress);
    rg_writer_close(&self->writer);
    return status;
}

// Where tiles share pages, only one node may write them. Such files are small and have one dataset,
// so the leader takes every rank's tiles.
randgrid_status rg_write_tiles(const rg_write_settings *settings, rg_write_order *orders,
                               size_t count, rg_write_tally *tally) {
    const rg_team *team = settings->job->team;
    writing self = {.settings = settings,
                    .tally = tally,
                    .rounds = {.write_together = write_round,
                               .checkpoint = make_checkpoint,
                               .tiles_done = tally->tiles_done}};
    if (count > 1 || !rg_spans_nodes(team) || rg_tiles_have_own_pages(&orders->dataset->header))
        return write_in_rounds(&self, orders, count);
    RG_RUN_LIST(all);
    RG_TRY(rg_team_gather_runs(team, orders->tiles, &all));
    rg_write_order leaders = {orders->plan, orders->dataset, &all, orders->written};
    const randgrid_status status = write_in_rounds(&self, &leaders, 1);
    orders->written = leaders.written;
    return status;
}
