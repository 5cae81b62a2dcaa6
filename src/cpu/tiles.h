// Shares a list of tiles among CPU threads.
#pragma once

#include "base/runs.h"
#include "base/tile_stream.h"
#include "cpu/cursor.h"
#include "cpu/kernels.h"
#include "recipe/plan.h"

// Returns how many workers to use: at most `threads`, no more than there are tiles, and no more
// than fit in the memory limit.
size_t rg_cpu_workers(const rg_plan *plan, size_t threads, uint64_t tiles);

typedef struct {
    size_t worker;     // Worker 0 is the calling thread.
    rg_cursor *cursor; // the worker's own
    uint64_t tile;
} rg_tile_turn;

typedef struct {
    const rg_plan *plan;
    const rg_kernels *kernels;
    const rg_run_list *tiles;
    size_t workers;
    // This is called on several threads at once.
    randgrid_status (*task)(void *context, const rg_tile_turn *turn);
    void *context;
} rg_cpu_tile_loop;

// Calls the task for each tile, until one fails or the stop flag is set. Workers take tiles in the
// list's order, one at a time unless the generator has slow jumps.
randgrid_status rg_cpu_each_tile(const rg_cpu_tile_loop *loop);

// Returns the most tiles in each of a stream's two batches.
size_t rg_cpu_batch_tiles(const rg_plan *plan, size_t threads, uint64_t tiles);

// Opens a stream whose tiles are made in the background by CPU threads.
randgrid_status rg_cpu_stream_open(const rg_plan *plan, const rg_kernels *kernels,
                                   const rg_stream_settings *settings, rg_tile_stream **stream);
