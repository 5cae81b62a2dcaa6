#include "cpu/engine.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>

#include "base/status.h"
#include "cpu/cursor.h"

// Each worker holds two tiles and a cursor. Together they stay well under 256 MiB.
enum { MEMORY_BYTES = 176 << 20, CURSOR_BYTES = 512 << 10, CURSOR_BYTES_PER_THREAD = 96 };
enum { MOST_WORKERS = 64 };

typedef struct {
    uint64_t tiles[MOST_WORKERS], checksums[MOST_WORKERS];
    size_t count;
    char *values;
    size_t busy_workers;
    randgrid_status status;
    char message[256];
} slot_state;

// One thread, the foreman, leads the OpenMP team, which leaves the caller free to write.
typedef struct {
    rg_engine engine;
    randgrid_recipe recipe;
    rg_engine_settings settings;
    randgrid_cursor cursors[MOST_WORKERS];
    slot_state slots[2];
    pthread_mutex_t mutex;
    pthread_cond_t started, finished;
    uint64_t batches; // started so far
    pthread_t foreman;
    bool has_foreman, closing;
} cpu_engine;

size_t rg_cpu_engine_workers(const randgrid_recipe *recipe, const rg_engine_settings *settings) {
    const size_t each =
        2 * rg_tile_bytes(recipe) + CURSOR_BYTES + CURSOR_BYTES_PER_THREAD * recipe->nt;
    const uint64_t useful = rg_smaller((uint64_t)settings->threads, settings->most_tiles);
    return rg_larger(1, rg_smaller(useful, rg_smaller(MOST_WORKERS, MEMORY_BYTES / each)));
}

static randgrid_status make_tile(cpu_engine *self, slot_state *slot, size_t worker) {
    const randgrid_recipe *recipe = &self->recipe;
    const rg_run range = rg_values_of_tile(recipe, slot->tiles[worker]);
    char *values = slot->values + worker * rg_tile_bytes(recipe);
    RG_TRY(rg_cursor_fill(&self->cursors[worker], range, values));
    slot->checksums[worker] = self->settings.checksum(values, range.count * rg_value_bytes(recipe));
    return RANDGRID_OK;
}

// False if the engine closes first.
static bool wait_for_batch(cpu_engine *self, uint64_t batch) {
    pthread_mutex_lock(&self->mutex);
    while (self->batches <= batch && !self->closing)
        pthread_cond_wait(&self->started, &self->mutex);
    const bool open = !self->closing;
    pthread_mutex_unlock(&self->mutex);
    return open;
}

static void report_in(cpu_engine *self, slot_state *slot, randgrid_status status) {
    pthread_mutex_lock(&self->mutex);
    if (status != RANDGRID_OK) {
        slot->status = status;
        snprintf(slot->message, sizeof slot->message, "%s", rg_error_message());
    }
    if (--slot->busy_workers == 0)
        pthread_cond_signal(&self->finished);
    pthread_mutex_unlock(&self->mutex);
}

// No barrier stands between batches, so a quick thread starts the next while a slow one finishes.
static void *lead(void *engine) {
    cpu_engine *self = engine;
#pragma omp parallel num_threads((int)self->engine.workers)
    for (uint64_t batch = 0; wait_for_batch(self, batch); batch++) {
        slot_state *slot = &self->slots[batch % 2];
        for (size_t k = (size_t)omp_get_thread_num(); k < self->engine.workers;
             k += (size_t)omp_get_num_threads())
            report_in(self, slot, k < slot->count ? make_tile(self, slot, k) : RANDGRID_OK);
    }
    return NULL;
}

static randgrid_status start(rg_engine *engine, int number, const uint64_t *tiles, size_t count) {
    cpu_engine *self = (cpu_engine *)engine;
    slot_state *slot = &self->slots[number];
    memcpy(slot->tiles, tiles, count * sizeof *tiles);
    slot->count = count;
    slot->busy_workers = engine->workers;
    pthread_mutex_lock(&self->mutex);
    self->batches++;
    pthread_mutex_unlock(&self->mutex);
    pthread_cond_broadcast(&self->started);
    return RANDGRID_OK;
}

static randgrid_status finish(rg_engine *engine, int number, rg_batch *batch) {
    cpu_engine *self = (cpu_engine *)engine;
    const slot_state *slot = &self->slots[number];
    pthread_mutex_lock(&self->mutex);
    while (slot->busy_workers > 0)
        pthread_cond_wait(&self->finished, &self->mutex);
    pthread_mutex_unlock(&self->mutex);
    *batch = (rg_batch){slot->values, slot->checksums};
    return slot->status == RANDGRID_OK ? RANDGRID_OK : RG_FAIL(slot->status, "%s", slot->message);
}

static void close_engine(rg_engine *engine) {
    cpu_engine *self = (cpu_engine *)engine;
    pthread_mutex_lock(&self->mutex);
    self->closing = true;
    pthread_mutex_unlock(&self->mutex);
    pthread_cond_broadcast(&self->started);
    if (self->has_foreman)
        pthread_join(self->foreman, NULL);
    for (size_t k = 0; k < engine->workers; k++)
        rg_cursor_close(&self->cursors[k]);
    free(self->slots[0].values);
    free(self->slots[1].values);
    pthread_cond_destroy(&self->started);
    pthread_cond_destroy(&self->finished);
    pthread_mutex_destroy(&self->mutex);
    free(self);
}

static randgrid_status equip(cpu_engine *self, const rg_kernels *kernels) {
    const size_t bytes = rg_round_up(self->engine.workers * rg_tile_bytes(&self->recipe), 4096);
    for (int slot = 0; slot < 2; slot++) {
        self->slots[slot].values = aligned_alloc(4096, bytes);
        if (!self->slots[slot].values)
            return RG_NO_MEMORY();
    }
    for (size_t k = 0; k < self->engine.workers; k++)
        RG_TRY(rg_cursor_open(&self->cursors[k], &self->recipe, kernels));
    const int error = pthread_create(&self->foreman, NULL, lead, self);
    if (error)
        return RG_FAIL(RANDGRID_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(error));
    self->has_foreman = true;
    return RANDGRID_OK;
}

randgrid_status rg_cpu_engine_open(const randgrid_recipe *recipe, const rg_kernels *kernels,
                                   const rg_engine_settings *settings, rg_engine **engine) {
    cpu_engine *self = calloc(1, sizeof *self);
    if (!self)
        return RG_NO_MEMORY();
    self->engine =
        (rg_engine){rg_cpu_engine_workers(recipe, settings), start, finish, close_engine};
    self->recipe = *recipe;
    self->settings = *settings;
    pthread_mutex_init(&self->mutex, NULL);
    pthread_cond_init(&self->started, NULL);
    pthread_cond_init(&self->finished, NULL);
    const randgrid_status status = equip(self, kernels);
    if (status == RANDGRID_OK)
        *engine = &self->engine;
    else
        close_engine(&self->engine);
    return status;
}
