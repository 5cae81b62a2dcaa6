// The engine that makes tiles on a GPU. Each slot has a stream, so that one batch's kernel and
// copy run while the caller writes the other.
#include <stdlib.h>
#include <string.h>

#include "cuda/gpu.h"
#include "cuda/mrg_fill.h"
#include "cuda/twister_workers.h"

typedef struct {
    cudaStream_t stream;
    cudaEvent_t made, copied;
    char *on_device, *pinned;
    uint64_t *tiles, *checksums;
    size_t count;
} slot_state;

typedef struct {
    rg_engine engine;
    randgrid_recipe recipe;
    rg_engine_settings settings;
    rg_twister_workers *twisters;
    slot_state slots[2];
} gpu_engine;

// Adjacent tiles share a launch.
static randgrid_status start_mrg(const randgrid_recipe *recipe, const slot_state *slot) {
    for (size_t k = 0; k < slot->count;) {
        rg_run tiles = {slot->tiles[k], 1};
        while (k + tiles.count < slot->count && slot->tiles[k + tiles.count] == rg_run_end(tiles))
            tiles.count++;
        RG_TRY(rg_mrg_fill(recipe, rg_values_of_tiles(recipe, tiles),
                           slot->on_device + k * rg_tile_bytes(recipe), slot->stream));
        k += tiles.count;
    }
    return RANDGRID_OK;
}

static randgrid_status start(rg_engine *engine, int number, const uint64_t *tiles, size_t count) {
    gpu_engine *self = (gpu_engine *)engine;
    slot_state *slot = &self->slots[number];
    memcpy(slot->tiles, tiles, count * sizeof *tiles);
    slot->count = count;
    if (self->twisters) {
        RG_CUDA(cudaStreamWaitEvent(slot->stream, self->slots[!number].made, 0));
        RG_TRY(rg_twister_workers_start(self->twisters, number, tiles, count, slot->on_device,
                                        slot->stream));
        RG_CUDA(cudaEventRecord(slot->made, slot->stream));
    } else {
        RG_TRY(start_mrg(&self->recipe, slot));
    }
    RG_CUDA(cudaMemcpyAsync(slot->pinned, slot->on_device, count * rg_tile_bytes(&self->recipe),
                            cudaMemcpyDeviceToHost, slot->stream));
    return RG_CUDA_STATUS(cudaEventRecord(slot->copied, slot->stream));
}

static randgrid_status finish(rg_engine *engine, int number, rg_batch *batch) {
    const gpu_engine *self = (gpu_engine *)engine;
    const randgrid_recipe *recipe = &self->recipe;
    const slot_state *slot = &self->slots[number];
    RG_CUDA(cudaEventSynchronize(slot->copied));
#pragma omp parallel for num_threads(self->settings.threads)
    for (size_t k = 0; k < slot->count; k++)
        slot->checksums[k] = self->settings.checksum(
            slot->pinned + k * rg_tile_bytes(recipe),
            rg_values_of_tile(recipe, slot->tiles[k]).count * rg_value_bytes(recipe));
    *batch = (rg_batch){slot->pinned, slot->checksums};
    return RANDGRID_OK;
}

// A failure here changes no result, and would hide the error that led here.
static void close_engine(rg_engine *engine) {
    gpu_engine *self = (gpu_engine *)engine;
    (void)cudaDeviceSynchronize();
    rg_twister_workers_close(self->twisters);
    for (slot_state *slot = self->slots; slot < self->slots + 2; slot++) {
        if (slot->made)
            (void)cudaEventDestroy(slot->made);
        if (slot->copied)
            (void)cudaEventDestroy(slot->copied);
        if (slot->stream)
            (void)cudaStreamDestroy(slot->stream);
        (void)cudaFree(slot->on_device);
        (void)cudaFreeHost(slot->pinned);
        free(slot->tiles);
        free(slot->checksums);
    }
    free(self);
}

static randgrid_status equip(gpu_engine *self) {
    const size_t workers = self->engine.workers;
    const size_t bytes = workers * rg_tile_bytes(&self->recipe);
    for (slot_state *slot = self->slots; slot < self->slots + 2; slot++) {
        slot->tiles = calloc(workers, sizeof *slot->tiles);
        slot->checksums = calloc(workers, sizeof *slot->checksums);
        if (!slot->tiles || !slot->checksums)
            return RG_NO_MEMORY();
        RG_CUDA(cudaStreamCreateWithFlags(&slot->stream, cudaStreamNonBlocking));
        RG_CUDA(cudaEventCreateWithFlags(&slot->made, cudaEventDisableTiming));
        RG_CUDA(cudaEventCreateWithFlags(&slot->copied, cudaEventDisableTiming));
        RG_CUDA(cudaMalloc((void **)&slot->on_device, bytes));
        RG_CUDA(cudaMallocHost((void **)&slot->pinned, bytes));
    }
    if (rg_is_mrg(&self->recipe))
        return RANDGRID_OK;
    return rg_twister_workers_open(&self->recipe, workers, self->settings.threads, &self->twisters);
}

randgrid_status rg_gpu_engine_open(const randgrid_recipe *recipe,
                                   const rg_engine_settings *settings, rg_engine **engine) {
    gpu_engine *self = calloc(1, sizeof *self);
    if (!self)
        return RG_NO_MEMORY();
    self->engine = (rg_engine){rg_gpu_engine_workers(recipe, settings->most_tiles), start, finish,
                               close_engine};
    self->recipe = *recipe;
    self->settings = *settings;
    const randgrid_status status = equip(self);
    if (status == RANDGRID_OK)
        *engine = &self->engine;
    else
        close_engine(&self->engine);
    return status;
}
