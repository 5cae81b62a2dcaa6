// A stream of tiles from a GPU. Each of two slots holds a batch and has a CUDA stream, so that one
// batch's kernels and copy run while the caller uses the other.
#include <stdlib.h>

#include "base/threads.h"
#include "cuda/gpu.h"
#include "cuda/runtime.h"

typedef struct {
    cudaStream_t stream;
    cudaEvent_t copied;
    char *on_device, *pinned;
    rg_tile *tiles;
    size_t count;
} batch;

typedef struct {
    rg_tile_stream stream;
    const rg_plan *plan;
    rg_stream_settings settings;
    size_t max_tiles; // in a batch
    rg_run_walk unstarted;
    rg_gpu_plan prepared;
    bool is_prepared;
    batch slots[2];
    batch *current; // being handed out
    size_t taken;
} gpu_stream;

// Preparing covers everything from the first tile to the last. If the tiles are scattered thinly
// over that range, it is not worth its cost.
static randgrid_status prepare_unless_scattered(gpu_stream *self) {
    const rg_run_list *tiles = self->settings.tiles;
    uint64_t first = UINT64_MAX;
    uint64_t end = 0;
    for (size_t k = 0; k < tiles->length; k++) {
        first = rg_min_u64(first, tiles->runs[k].first);
        end = rg_max_u64(end, rg_run_end(tiles->runs[k]));
    }
    if (tiles->total < (end - first) / 8)
        return RANDGRID_OK;
    const rg_run range = rg_values_of_tiles(&self->plan->layout, (rg_run){first, end - first});
    RG_TRY(rg_gpu_prepare_for_tiles(self->plan, range, self->settings.threads, &self->prepared));
    self->is_prepared = true;
    return RANDGRID_OK;
}

// Queues the making of the next batch of tiles, and its copy to the host. Adjacent tiles share a
// launch.
static randgrid_status start(gpu_stream *self, batch *slot) {
    const rg_layout *layout = &self->plan->layout;
    const size_t bytes = rg_tile_bytes(layout);
    for (slot->count = 0; slot->count < self->max_tiles && self->unstarted.left > 0;) {
        const rg_run tiles = rg_run_walk_next_run(&self->unstarted, self->max_tiles - slot->count);
        const rg_box box = rg_box_of_run(rg_values_of_tiles(layout, tiles));
        char *values = slot->on_device + slot->count * bytes;
        RG_TRY(self->is_prepared
                   ? rg_gpu_prepared_fill(&self->prepared, &box, values, slot->stream)
                   : rg_gpu_launch(self->plan, &box, values, slot->stream, self->settings.threads));
        for (uint64_t number = tiles.first; number < rg_run_end(tiles); number++, slot->count++)
            slot->tiles[slot->count] = (rg_tile){.number = number,
                                                 .range = rg_values_of_tile(layout, number),
                                                 .values = slot->pinned + slot->count * bytes};
    }
    if (slot->count == 0)
        return RANDGRID_OK;
    RG_CUDA(cudaMemcpyAsync(slot->pinned, slot->on_device, slot->count * bytes,
                            cudaMemcpyDeviceToHost, slot->stream));
    return RG_CUDA_STATUS(cudaEventRecord(slot->copied, slot->stream));
}

static randgrid_status find_checksum(void *context, size_t k) {
    const gpu_stream *self = context;
    rg_tile *tile = &self->current->tiles[k];
    tile->checksum =
        self->settings.checksum(tile->values, tile->range.count * self->plan->layout.value_bytes);
    return RANDGRID_OK;
}

static randgrid_status next(rg_tile_stream *stream, rg_tile *tile) {
    gpu_stream *self = (gpu_stream *)stream;
    if (self->taken == self->current->count) {
        RG_BESIDE_CAPTURES;
        RG_TRY(rg_check_stop());
        batch *other = &self->slots[self->current == self->slots];
        if (other->count == 0) { // the first call
            RG_TRY(prepare_unless_scattered(self));
            RG_TRY(start(self, other));
        }
        RG_TRY(start(self, self->current));
        self->current = other;
        self->taken = 0;
        RG_CUDA(cudaEventSynchronize(other->copied));
        RG_TRY(rg_parallel(self->settings.threads, other->count, find_checksum, self));
    }
    *tile = self->current->tiles[self->taken++];
    return RANDGRID_OK;
}

// Failures are ignored here. They change no result, and reporting one would hide any error that led
// to the closing.
static void close_stream(rg_tile_stream *stream) {
    gpu_stream *self = (gpu_stream *)stream;
    RG_BESIDE_CAPTURES;
    for (batch *slot = self->slots; slot < self->slots + 2; slot++) {
        if (slot->stream)
            (void)cudaStreamSynchronize(slot->stream);
        if (slot->copied)
            (void)cudaEventDestroy(slot->copied);
        if (slot->stream)
            (void)cudaStreamDestroy(slot->stream);
        (void)cudaFree(slot->on_device);
        (void)cudaFreeHost(slot->pinned);
        free(slot->tiles);
    }
    rg_gpu_release(&self->prepared);
    free(self);
}

static randgrid_status allocate(gpu_stream *self) {
    RG_BESIDE_CAPTURES;
    const size_t bytes = self->max_tiles * rg_tile_bytes(&self->plan->layout);
    for (batch *slot = self->slots; slot < self->slots + 2; slot++) {
        slot->tiles = calloc(self->max_tiles, sizeof *slot->tiles);
        if (!slot->tiles)
            return RG_NO_MEMORY();
        RG_CUDA(cudaStreamCreateWithFlags(&slot->stream, cudaStreamNonBlocking));
        RG_CUDA(cudaEventCreateWithFlags(&slot->copied, cudaEventDisableTiming));
        RG_CUDA(cudaMalloc((void **)&slot->on_device, bytes));
        RG_CUDA(cudaMallocHost((void **)&slot->pinned, bytes));
    }
    return RANDGRID_OK;
}

randgrid_status rg_gpu_stream_open(const rg_plan *plan, const rg_stream_settings *settings,
                                   rg_tile_stream **stream) {
    const rg_run_list *tiles = settings->tiles;
    gpu_stream *self = malloc(sizeof *self);
    if (!self)
        return RG_NO_MEMORY();
    *self = (gpu_stream){.stream = {next, close_stream},
                         .plan = plan,
                         .settings = *settings,
                         .max_tiles = rg_gpu_batch_tiles(&plan->layout, tiles->total),
                         .unstarted = rg_run_list_walk(tiles, (rg_run){0, tiles->total}),
                         .current = self->slots};
    const randgrid_status status = allocate(self);
    if (status == RANDGRID_OK)
        *stream = &self->stream;
    else
        close_stream(&self->stream);
    return status;
}
