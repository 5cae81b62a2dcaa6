// The one loop that shares tiles among CPU threads.
#pragma once

#include "base/run_list.h"
#include "cpu/cursor.h"

// The threads that bounded memory has room for, and that so many tiles can keep busy.
size_t rg_cpu_workers(const rg_plan *plan, size_t threads, uint64_t tiles);

typedef struct {
    size_t worker;           // 0 is the calling thread
    rg_cursor *cursor;       // the worker's own
    uint64_t tile, position; // its number, and its place in the list
} rg_tile_turn;

typedef struct {
    const rg_plan *plan;
    const rg_kernels *kernels;
    const rg_run_list *tiles;
    size_t workers;
    randgrid_status (*task)(void *context, const rg_tile_turn *turn); // on several threads at once
    void *context;
} rg_cpu_tile_loop;

// Calls the task for each tile, until one fails or the stop flag is set. Workers take tiles in the
// list's order, one at a time unless the generator has slow jumps.
randgrid_status rg_cpu_each_tile(const rg_cpu_tile_loop *loop);
