#include "cpu/engine.h"

#include <pthread.h>
#include <stdio.h>

#include "core/error.h"
#include "cpu/cursor.h"

// Each worker holds two tiles and a cursor. Together they stay well under 256 MiB.
enum { MEMORY_BYTES = 176 << 20, CURSOR_BYTES = 512 << 10, CURSOR_BYTES_PER_THREAD = 96 };
enum { MOST_WORKERS = 64 };

typedef struct {
    uint64_t tiles[MOST_WORKERS], checksums[MOST_WORKERS];
    size_t count;
    char *values;
    bool wanted; // started, and not yet made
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
    pthread_cond_t changed;
    pthread_t foreman;
    bool has_foreman, closing;
} cpu_engine;

size_t rg_cpu_engine_workers(const randgrid_recipe *recipe, const rg_engine_settings *settings) {
    const size_t each =
        2 * rg_tile_bytes(recipe) + CURSOR_BYTES + CURSOR_BYTES_PER_THREAD * recipe->nt;
    const uint64_t useful = rg_smaller((uint64_t)settings->threads, settings->most_tiles);
    return rg_larger(1, rg_smaller(useful, rg_smaller(MOST_WORKERS, MEMORY_BYTES / each)));
}

static void make_batch(cpu_engine *self, slot_state *slot) {
    slot->status = RANDGRID_OK;
#pragma omp parallel for num_threads((int)self->engine.workers) schedule(static, 1)
    for (size_t k = 0; k < slot->count; k++) {
        const rg_run range = rg_values_of_tile(&self->recipe, slot->tiles[k]);
        char *values = slot->values + k * rg_tile_bytes(&self->recipe);
        const randgrid_status status = rg_cursor_fill(&self->cursors[k], range, values);
        if (status != RANDGRID_OK) {
#pragma omp critical
            {
                slot->status = status;
                snprintf(slot->message, sizeof slot->message, "%s", rg_error_message());
            }
        } else if (self->settings.checksum) {
            slot->checksums[k] =
                self->settings.checksum(values, range.count * rg_value_bytes(&self->recipe));
        }
    }
}

static void announce(cpu_engine *self, bool *flag, bool value) {
    pthread_mutex_lock(&self->mutex);
    *flag = value;
    pthread_mutex_unlock(&self->mutex);
    pthread_cond_broadcast(&self->changed);
}

// False if the engine closes first.
static bool wait_until(cpu_engine *self, const bool *flag, bool value) {
    pthread_mutex_lock(&self->mutex);
    while (*flag != value && !self->closing)
        pthread_cond_wait(&self->changed, &self->mutex);
    const bool open = !self->closing;
    pthread_mutex_unlock(&self->mutex);
    return open;
}

static void *lead(void *engine) {
    cpu_engine *self = engine;
    for (int slot = 0; wait_until(self, &self->slots[slot].wanted, true); slot ^= 1) {
        make_batch(self, &self->slots[slot]);
        announce(self, &self->slots[slot].wanted, false);
    }
    return NULL;
}

static randgrid_status start(rg_engine *engine, int slot, const uint64_t *tiles, size_t count) {
    cpu_engine *self = (cpu_engine *)engine;
    memcpy(self->slots[slot].tiles, tiles, count * sizeof *tiles);
    self->slots[slot].count = count;
    announce(self, &self->slots[slot].wanted, true);
    return RANDGRID_OK;
}

static randgrid_status finish(rg_engine *engine, int slot, rg_batch *batch) {
    cpu_engine *self = (cpu_engine *)engine;
    const slot_state *made = &self->slots[slot];
    wait_until(self, &made->wanted, false);
    *batch = (rg_batch){made->values, made->checksums};
    return made->status == RANDGRID_OK ? RANDGRID_OK : RG_FAIL(made->status, "%s", made->message);
}

static void close_engine(rg_engine *engine) {
    cpu_engine *self = (cpu_engine *)engine;
    announce(self, &self->closing, true);
    if (self->has_foreman)
        pthread_join(self->foreman, NULL);
    for (size_t k = 0; k < engine->workers; k++)
        rg_cursor_close(&self->cursors[k]);
    free(self->slots[0].values);
    free(self->slots[1].values);
    pthread_cond_destroy(&self->changed);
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
    pthread_cond_init(&self->changed, NULL);
    const randgrid_status status = equip(self, kernels);
    if (status == RANDGRID_OK)
        *engine = &self->engine;
    else
        close_engine(&self->engine);
    return status;
}
