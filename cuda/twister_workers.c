#include "cuda/twister_workers.h"

#include <stdlib.h>
#include <string.h>

#include "base/layout.h"
#include "core/parameters.h"
#include "cuda/twister_kernels.h"
#include "generators/twister_jump.h"

typedef uint32_t state_words[RG_TWISTER_MAX_WORDS];

typedef struct {
    uint64_t next_value; // that the kept state would make; 0 if there is none
    int side;            // a tile's first piece reads one copy while its last writes the other
} worker_state;

typedef struct {
    rg_twister_piece *pieces;
    state_words *states;
} piece_table;

struct rg_twister_workers {
    randgrid_recipe recipe;
    int threads;
    worker_state *workers;
    uint64_t *fresh; // the first value of each piece whose state the host must find
    piece_table pinned[2], on_device[2];
    state_words *kept; // on the device, two for each worker
};

randgrid_status rg_twister_workers_open(const randgrid_recipe *recipe, size_t count, int threads,
                                        rg_twister_workers **workers) {
    // Each border between parameter sets can add a piece.
    const size_t pieces = count + recipe->sets;
    rg_twister_workers *self = *workers = calloc(1, sizeof *self);
    if (!self)
        return RG_NO_MEMORY();
    self->recipe = *recipe;
    self->threads = threads;
    self->workers = calloc(count, sizeof *self->workers);
    self->fresh = calloc(pieces, sizeof *self->fresh);
    if (!self->workers || !self->fresh)
        return RG_NO_MEMORY();
    for (int slot = 0; slot < 2; slot++) {
        piece_table *pinned = &self->pinned[slot];
        piece_table *on_device = &self->on_device[slot];
        RG_CUDA(cudaMallocHost((void **)&pinned->pieces, pieces * sizeof(rg_twister_piece)));
        RG_CUDA(cudaMallocHost((void **)&pinned->states, pieces * sizeof(state_words)));
        RG_CUDA(cudaMalloc((void **)&on_device->pieces, pieces * sizeof(rg_twister_piece)));
        RG_CUDA(cudaMalloc((void **)&on_device->states, pieces * sizeof(state_words)));
    }
    return RG_CUDA_STATUS(cudaMalloc((void **)&self->kept, 2 * count * sizeof(state_words)));
}

typedef struct {
    int slot;
    size_t pieces, fresh;
} batch_tally;

static void add_tile(rg_twister_workers *self, batch_tally *batch, size_t k, uint64_t tile_number,
                     char *values) {
    const randgrid_recipe *recipe = &self->recipe;
    const rg_run tile = rg_values_of_tile(recipe, tile_number);
    worker_state *worker = &self->workers[k];
    for (uint64_t index = tile.first; index < rg_run_end(tile);) {
        const uint32_t sequence = rg_sequence_of_value(recipe, index);
        const rg_run whole = rg_values_of_sequence(recipe, sequence);
        rg_twister_piece piece = {
            .twister = rg_twister_of(recipe->generator, recipe->first_set + sequence),
            .values = values + (index - tile.first) * rg_value_bytes(recipe),
            .count = rg_overlap(tile, whole).count,
            .state = self->kept[2 * k + (size_t)worker->side]};
        if (index != worker->next_value || index == whole.first) {
            piece.state = self->on_device[batch->slot].states[batch->fresh];
            self->fresh[batch->fresh++] = index;
        }
        index += piece.count;
        if (index == rg_run_end(tile))
            piece.keep = self->kept[2 * k + (size_t)!worker->side];
        self->pinned[batch->slot].pieces[batch->pieces++] = piece;
    }
    *worker = (worker_state){rg_run_end(tile), !worker->side};
}

static randgrid_status find_states(rg_twister_workers *self, const batch_tally *batch) {
    int failures = 0;
#pragma omp parallel for num_threads(self->threads) schedule(dynamic) reduction(+ : failures)
    for (size_t k = 0; k < batch->fresh; k++) {
        rg_twister_state state;
        failures += rg_twister_at(&self->recipe, self->fresh[k], &state) != RANDGRID_OK;
        memcpy(self->pinned[batch->slot].states[k], state.x, sizeof state.x);
    }
    return failures ? RG_NO_MEMORY() : RANDGRID_OK;
}

randgrid_status rg_twister_workers_start(rg_twister_workers *workers, int slot,
                                         const uint64_t *tiles, size_t count, char *values,
                                         cudaStream_t stream) {
    batch_tally batch = {.slot = slot};
    for (size_t k = 0; k < count; k++)
        add_tile(workers, &batch, k, tiles[k], values + k * rg_tile_bytes(&workers->recipe));
    const piece_table *from = &workers->pinned[slot];
    const piece_table *to = &workers->on_device[slot];
    if (batch.fresh > 0) {
        RG_TRY(find_states(workers, &batch));
        RG_CUDA(cudaMemcpyAsync(to->states, from->states, batch.fresh * sizeof(state_words),
                                cudaMemcpyHostToDevice, stream));
    }
    RG_CUDA(cudaMemcpyAsync(to->pieces, from->pieces, batch.pieces * sizeof(rg_twister_piece),
                            cudaMemcpyHostToDevice, stream));
    const rg_transform transform = rg_transform_of(&workers->recipe);
    return RG_CUDA_STATUS(rg_twister_launch_fill(&transform, &from->pieces->twister, to->pieces,
                                                 (unsigned)batch.pieces, stream));
}

// A failure to free changes no result, and would hide the error that led here.
void rg_twister_workers_close(rg_twister_workers *workers) {
    if (!workers)
        return;
    for (int slot = 0; slot < 2; slot++) {
        (void)cudaFreeHost(workers->pinned[slot].pieces);
        (void)cudaFreeHost(workers->pinned[slot].states);
        (void)cudaFree(workers->on_device[slot].pieces);
        (void)cudaFree(workers->on_device[slot].states);
    }
    (void)cudaFree(workers->kept);
    free(workers->fresh);
    free(workers->workers);
    free(workers);
}
