#include "cpu/tiles.h"

#include "base/threads.h"

// A worker may hold two tiles and a cursor. All workers together must stay well under 256 MiB.
enum { MEMORY_BYTES = 176 << 20, CURSOR_BYTES = 512 << 10, CURSOR_BYTES_PER_THREAD = 96 };
enum { MAX_WORKERS = 64, MAX_TILES_AT_ONCE = 1024 };

typedef struct {
    const rg_cpu_tile_loop *loop;
    uint64_t at_once;
    pthread_mutex_t mutex;
    rg_run_walk unclaimed;
    atomic_bool failed;
} shared_loop;

size_t rg_cpu_workers(const rg_plan *plan, size_t threads, uint64_t tiles) {
    const size_t each = 2 * rg_tile_bytes(&plan->layout) +
                        (size_t)CURSOR_BYTES * (plan->stage.factors ? 3 : 1) +
                        CURSOR_BYTES_PER_THREAD * plan->layout.nt;
    return rg_max_u64(
        1, rg_min_u64(rg_min_u64(threads, tiles), rg_min_u64(MAX_WORKERS, MEMORY_BYTES / each)));
}

// Takes the next run of tiles for a worker. The run is empty when none are left.
static rg_run claim(shared_loop *shared) {
    pthread_mutex_lock(&shared->mutex);
    const rg_run tiles = shared->unclaimed.left > 0
                             ? rg_run_walk_next_run(&shared->unclaimed, shared->at_once)
                             : (rg_run){0, 0};
    pthread_mutex_unlock(&shared->mutex);
    return tiles;
}

static randgrid_status take_turns(shared_loop *shared, rg_tile_turn turn) {
    for (rg_run mine = {0, 0}; !shared->failed; mine.first++, mine.count--) {
        RG_TRY(rg_check_stop());
        if (mine.count == 0)
            mine = claim(shared);
        if (mine.count == 0)
            break;
        turn.tile = mine.first;
        RG_TRY(shared->loop->task(shared->loop->context, &turn));
    }
    return RANDGRID_OK;
}

static randgrid_status work(void *context, size_t worker) {
    shared_loop *shared = context;
    rg_cursor cursor = rg_cursor_of(shared->loop->plan, shared->loop->kernels);
    const randgrid_status status =
        take_turns(shared, (rg_tile_turn){.worker = worker, .cursor = &cursor});
    if (status != RANDGRID_OK)
        shared->failed = true;
    rg_cursor_close(&cursor);
    return status;
}

randgrid_status rg_cpu_each_tile(const rg_cpu_tile_loop *loop) {
    const uint64_t total = loop->tiles->total;
    const uint64_t rounds = rg_divide_up(total + 1, loop->workers * MAX_TILES_AT_ONCE);
    shared_loop shared = {.loop = loop,
                          .at_once = loop->plan->generator->has_slow_jumps
                                         ? rg_divide_up(total, loop->workers * rounds)
                                         : 1,
                          .mutex = PTHREAD_MUTEX_INITIALIZER,
                          .unclaimed = rg_run_list_walk(loop->tiles, (rg_run){0, total})};
    return rg_parallel(loop->workers, loop->workers, work, &shared);
}

// A stream has two buffers. While the caller uses the batch in one, a background thread and its
// helpers fill the other. A batch has about one tile for each worker, unless the caller takes more
// at a time. The rest of a buffer is then never touched, and takes no memory.

typedef struct {
    rg_cursor cursor;
    rg_run_walk own_tiles; // Only with slow jumps does a worker have its own part of the list.
    rg_run places;         // of its tiles, in the batch that is being made
} stream_worker;

typedef struct {
    rg_tile_stream stream;
    const rg_plan *plan;
    rg_stream_settings settings;
    rg_run_walk unstarted;
    size_t capacity; // of a batch, in tiles
    char *values[2];
    rg_tile_batch batches[2];
    size_t making; // which of those is being made
    rg_thread thread;
    bool has_thread;
    size_t worker_count;
    stream_worker workers[];
} cpu_stream;

size_t rg_cpu_batch_tiles(const rg_plan *plan, size_t threads, uint64_t tiles) {
    return rg_max_u64(rg_cpu_workers(plan, threads, tiles),
                      rg_tiles_that_fit(&plan->layout, RG_BATCH_BYTES, tiles));
}

static randgrid_status make_own_tiles(void *context, size_t number) {
    cpu_stream *self = context;
    stream_worker *worker = &self->workers[number];
    const rg_layout *layout = &self->plan->layout;
    for (size_t k = worker->places.first; k < rg_run_end(worker->places); k++) {
        rg_tile *tile = &self->batches[self->making].tiles[k];
        char *values = self->values[self->making] + k * rg_tile_bytes(layout);
        RG_TRY(rg_cursor_fill(&worker->cursor, tile->range, values));
        tile->checksum = self->settings.checksum(values, tile->range.count * layout->value_bytes);
    }
    return RANDGRID_OK;
}

static randgrid_status make_batch(void *context, size_t unused) {
    (void)unused;
    const cpu_stream *self = context;
    return rg_parallel(self->worker_count, self->worker_count, make_own_tiles, context);
}

// Shares the next tiles among the workers, and starts making them. It does nothing if none are
// left.
static randgrid_status start_batch(cpu_stream *self, size_t at_once) {
    const bool has_own_tiles = self->plan->generator->has_slow_jumps && self->worker_count > 1;
    const size_t wanted = rg_min_u64(self->capacity, rg_round_up(self->worker_count, at_once));
    const size_t count = has_own_tiles
                             ? rg_max_u64(1, wanted / self->worker_count) * self->worker_count
                             : rg_aligned_batch(self->unstarted, wanted, at_once);
    rg_tile_batch *batch = &self->batches[self->making];
    batch->count = 0;
    for (size_t k = 0; k < self->worker_count; k++) {
        stream_worker *worker = &self->workers[k];
        rg_run_walk *walk = has_own_tiles ? &worker->own_tiles : &self->unstarted;
        worker->places = (rg_run){
            batch->count, rg_min_u64(walk->left, rg_even_part(count, k, self->worker_count).count)};
        while (batch->count < rg_run_end(worker->places))
            rg_batch_add(batch, &self->plan->layout,
                         rg_run_walk_next_run(walk, rg_run_end(worker->places) - batch->count),
                         self->values[self->making]);
    }
    if (batch->count == 0)
        return RANDGRID_OK;
    RG_TRY(rg_thread_start(&self->thread, make_batch, self, 0));
    self->has_thread = true;
    return RANDGRID_OK;
}

static randgrid_status next(rg_tile_stream *stream, size_t at_once, rg_tile_batch *batch) {
    cpu_stream *self = (cpu_stream *)stream;
    RG_TRY(rg_check_stop());
    if (!self->has_thread) // the first call
        RG_TRY(start_batch(self, at_once));
    self->has_thread = false;
    RG_TRY(rg_thread_join(&self->thread));
    *batch = self->batches[self->making];
    self->making = 1 - self->making;
    return start_batch(self, at_once);
}

static void close_stream(rg_tile_stream *stream) {
    cpu_stream *self = (cpu_stream *)stream;
    if (self->has_thread)
        // rg_thread_join() is not used, since it would replace this thread's error message.
        pthread_join(self->thread.id, NULL);
    for (size_t k = 0; k < self->worker_count; k++)
        rg_cursor_close(&self->workers[k].cursor);
    for (size_t k = 0; k < 2; k++) {
        free(self->values[k]);
        free(self->batches[k].tiles);
    }
    free(self);
}

randgrid_status rg_cpu_stream_open(const rg_plan *plan, const rg_kernels *kernels,
                                   const rg_stream_settings *settings, rg_tile_stream **stream) {
    const rg_run_list *tiles = settings->tiles;
    if (settings->finished)
        settings->finished->close(settings->finished);
    const size_t workers = rg_cpu_workers(plan, settings->threads, tiles->total);
    cpu_stream *self = malloc(sizeof *self + workers * sizeof(stream_worker));
    if (!self)
        return RG_NO_MEMORY();
    *self = (cpu_stream){.stream = {next, close_stream},
                         .plan = plan,
                         .settings = *settings,
                         .unstarted = rg_run_list_walk(tiles, (rg_run){0, tiles->total}),
                         .capacity = rg_cpu_batch_tiles(plan, settings->threads, tiles->total),
                         .worker_count = workers};
    for (size_t k = 0; k < workers; k++)
        self->workers[k] = (stream_worker){
            .cursor = rg_cursor_of(plan, kernels),
            .own_tiles = rg_run_list_walk(tiles, rg_even_part(tiles->total, k, workers))};
    for (size_t k = 0; k < 2; k++) {
        self->values[k] =
            aligned_alloc(4096, rg_round_up(self->capacity * rg_tile_bytes(&plan->layout), 4096));
        self->batches[k].tiles = calloc(self->capacity, sizeof(rg_tile));
        if (!self->values[k] || !self->batches[k].tiles) {
            close_stream(&self->stream);
            return RG_NO_MEMORY();
        }
    }
    *stream = &self->stream;
    return RANDGRID_OK;
}
