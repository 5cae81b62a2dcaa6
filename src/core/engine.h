// An engine makes batches of tiles in the background, on CPU threads or on a GPU.
//
// Position k of every batch belongs to worker k. A worker keeps its generator's state, so it skips
// ahead only when its tile does not follow its last one. There are two slots: one batch is made
// while the caller uses the other.
#pragma once

#include <randgrid/randgrid.h>

typedef struct {
    int threads;
    uint64_t most_tiles; // that will be asked for, so that a small job takes little memory
    uint64_t (*checksum)(const void *values, size_t bytes);
} rg_engine_settings;

// Valid until its slot's next start.
typedef struct {
    const char *values; // tiles lie rg_tile_bytes() apart
    const uint64_t *checksums;
} rg_batch;

typedef struct rg_engine rg_engine;

struct rg_engine {
    size_t workers;

    // Begins a batch of 1 to `workers` tiles. The slots take turns, from slot 0.
    randgrid_status (*start)(rg_engine *engine, int slot, const uint64_t *tiles, size_t count);
    randgrid_status (*finish)(rg_engine *engine, int slot, rg_batch *batch);

    // Also waits for any batch under way.
    void (*close)(rg_engine *engine);
};
