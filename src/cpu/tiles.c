#include "cpu/tiles.h"

#include <stdio.h>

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
                        (size_t)CURSOR_BYTES * (plan->stage.factors ? 2 : 1) +
                        CURSOR_BYTES_PER_THREAD * plan->layout.nt;
    return rg_max_u64(
        1, rg_min_u64(rg_min_u64(threads, tiles), rg_min_u64(MAX_WORKERS, MEMORY_BYTES / each)));
}

// Takes the next run of tiles for a worker. The run is empty when none are left.
static rg_run claim(shared_loop *shared, uint64_t *position) {
    pthread_mutex_lock(&shared->mutex);
    *position = shared->loop->tiles->total - shared->unclaimed.left;
    const rg_run tiles = shared->unclaimed.left > 0
                             ? rg_run_walk_next_run(&shared->unclaimed, shared->at_once)
                             : (rg_run){0, 0};
    pthread_mutex_unlock(&shared->mutex);
    return tiles;
}

// A worker that has claimed tiles always makes the first, even if it is asked to stop. So when
// tiles are claimed one at a time, those that are made leave no gap in a stream.
static randgrid_status take_turns(shared_loop *shared, rg_tile_turn turn) {
    for (rg_run mine = {0, 0}; !shared->failed; mine.first++, mine.count--, turn.position++) {
        RG_TRY(rg_check_stop());
        if (mine.count == 0)
            mine = claim(shared, &turn.position);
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

// Worker threads make tiles in the background, and put them in a ring of slots, two for each
// worker. Each tile gets a ticket, which is its place in the stream. Ticket k goes to slot k modulo
// the number of slots.

typedef struct {
    rg_tile tile;
    randgrid_status status;
    char message[256];
    bool is_ready;
} slot;

typedef struct {
    rg_tile_stream stream;
    rg_stream_settings settings;
    rg_cpu_tile_loop loop;
    rg_thread thread;
    bool has_thread;
    char *values;
    size_t slot_count, slot_bytes;
    uint64_t taken; // how many tiles the caller has taken

    pthread_mutex_t mutex; // guards the members below
    pthread_cond_t made, freed;
    // How many tickets have been given to workers, and how many slots the caller has finished with.
    uint64_t issued, released;
    bool closing, ended;
    slot slots[];
} cpu_stream;

// Gives a tile its ticket, and waits until its slot is free. Returns false if the stream is closed
// first.
static bool wait_for_slot(cpu_stream *self, const rg_tile_turn *turn, uint64_t *ticket) {
    pthread_mutex_lock(&self->mutex);
    *ticket = self->loop.plan->generator->has_slow_jumps ? self->issued++ : turn->position;
    while (*ticket >= self->released + self->slot_count && !self->closing)
        pthread_cond_wait(&self->freed, &self->mutex);
    const bool is_open = !self->closing;
    pthread_mutex_unlock(&self->mutex);
    return is_open;
}

static void announce(cpu_stream *self, bool *flag) {
    pthread_mutex_lock(&self->mutex);
    *flag = true;
    pthread_mutex_unlock(&self->mutex);
    pthread_cond_signal(&self->made);
}

static randgrid_status make_tile(void *context, const rg_tile_turn *turn) {
    cpu_stream *self = context;
    const rg_layout *layout = &self->loop.plan->layout;
    uint64_t ticket;
    if (!wait_for_slot(self, turn, &ticket))
        return RG_FAIL(RG_STOPPED, "stopped");
    slot *mine = &self->slots[ticket % self->slot_count];
    char *values = self->values + ticket % self->slot_count * self->slot_bytes;
    const rg_run range = rg_values_of_tile(layout, turn->tile);
    const randgrid_status status = rg_cursor_fill(turn->cursor, range, values);
    if (status != RANDGRID_OK) {
        mine->status = status;
        snprintf(mine->message, sizeof mine->message, "%s", rg_error_message());
        announce(self, &mine->is_ready);
        return status;
    }
    mine->tile =
        (rg_tile){.number = turn->tile,
                  .checksum = self->settings.checksum(values, range.count * layout->value_bytes),
                  .range = range,
                  .values = values};
    announce(self, &mine->is_ready);
    return RANDGRID_OK;
}

static randgrid_status run_loop(void *context, size_t unused) {
    (void)unused;
    cpu_stream *self = context;
    const randgrid_status status = rg_cpu_each_tile(&self->loop);
    announce(self, &self->ended);
    return status;
}

static randgrid_status next(rg_tile_stream *stream, rg_tile *tile) {
    cpu_stream *self = (cpu_stream *)stream;
    slot *wanted = &self->slots[self->taken % self->slot_count];
    pthread_mutex_lock(&self->mutex);
    self->released = self->taken++;
    pthread_cond_broadcast(&self->freed);
    while (!wanted->is_ready && !self->ended)
        pthread_cond_wait(&self->made, &self->mutex);
    const bool is_ready = wanted->is_ready;
    wanted->is_ready = false;
    pthread_mutex_unlock(&self->mutex);
    if (!is_ready) {
        self->has_thread = false;
        return rg_thread_join(&self->thread);
    }
    if (wanted->status != RANDGRID_OK)
        return RG_FAIL(wanted->status, "%s", wanted->message);
    *tile = wanted->tile;
    return RANDGRID_OK;
}

static void close_stream(rg_tile_stream *stream) {
    cpu_stream *self = (cpu_stream *)stream;
    announce(self, &self->closing);
    pthread_cond_broadcast(&self->freed);
    if (self->has_thread)
        // rg_thread_join() is not used, since it would replace this thread's error message.
        pthread_join(self->thread.id, NULL);
    free(self->values);
    free(self);
}

randgrid_status rg_cpu_stream_open(const rg_plan *plan, const rg_kernels *kernels,
                                   const rg_stream_settings *settings, rg_tile_stream **stream) {
    const size_t workers = rg_cpu_workers(plan, settings->threads, settings->tiles->total);
    cpu_stream *self = calloc(1, sizeof *self + 2 * workers * sizeof(slot));
    if (!self)
        return RG_NO_MEMORY();
    *self = (cpu_stream){.stream = {next, close_stream},
                         .settings = *settings,
                         .loop = {plan, kernels, settings->tiles, workers, make_tile, self},
                         .slot_count = 2 * workers,
                         .slot_bytes = rg_round_up(rg_tile_bytes(&plan->layout), 4096),
                         .mutex = PTHREAD_MUTEX_INITIALIZER,
                         .made = PTHREAD_COND_INITIALIZER,
                         .freed = PTHREAD_COND_INITIALIZER};
    self->values = aligned_alloc(4096, self->slot_count * self->slot_bytes);
    const randgrid_status status =
        self->values ? rg_thread_start(&self->thread, run_loop, self, 0) : RG_NO_MEMORY();
    self->has_thread = status == RANDGRID_OK;
    if (self->has_thread)
        *stream = &self->stream;
    else
        close_stream(&self->stream);
    return status;
}
