// What the rest of randgrid asks of a GPU. It needs no CUDA header: without the toolkit, absent.c
// stands behind it. All but the first two work on the thread's current device.
#pragma once

#include "base/layout.h"
#include "core/engine.h"

typedef struct {
    int ordinal;
    char name[256];
    char uuid[48];
} rg_gpu;

// At least 1, or RANDGRID_NO_DEVICE with the reason.
randgrid_status rg_gpu_count(int *count);

// Makes a device current, and checks that it can run this build's kernels.
randgrid_status rg_gpu_select(int ordinal, rg_gpu *gpu);

// Queues a non-empty range of a resolved recipe. `stream` is a cudaStream_t.
randgrid_status rg_gpu_fill(const randgrid_recipe *recipe, rg_run range, void *values,
                            void *stream);

randgrid_status rg_gpu_engine_open(const randgrid_recipe *recipe,
                                   const rg_engine_settings *settings, rg_engine **engine);

// Tiles in each of the engine's two pinned buffers.
static inline size_t rg_gpu_engine_workers(const randgrid_recipe *recipe, uint64_t most_tiles) {
    const size_t batch_bytes = (size_t)256 << 20;
    return rg_larger(1, rg_smaller(most_tiles, batch_bytes / rg_tile_bytes(recipe)));
}
