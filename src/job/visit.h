// Makes tiles only to look at them. On CPUs each worker makes a cache-sized piece at a time and
// never waits for another, so the work scales with the cores.
#pragma once

#include "job/backend.h"

enum { RG_PIECE_BYTES = 128 << 10 };

typedef struct {
    // May be NULL. A worker is given one tile's pieces in order, and workers run at the same time.
    randgrid_status (*piece)(void *context, size_t worker, rg_run range, const char *values);

    // After a tile's last piece, on the same worker. Only one call runs at a time.
    randgrid_status (*tile)(void *context, size_t worker, uint64_t tile, uint64_t checksum);
    void *context;
    rg_progress *progress; // may be NULL
} rg_visitor;

// The number that `worker` stays below.
size_t rg_visit_workers(const rg_backend *backend, const rg_plan *plan, uint64_t tiles);

// In no set order.
randgrid_status rg_visit_tiles(const rg_backend *backend, const rg_plan *plan,
                               const rg_run_list *tiles, const rg_visitor *visitor);

randgrid_status rg_tile_checksum(const rg_backend *backend, const rg_plan *plan, uint64_t tile,
                                 uint64_t *checksum);

// Fails if a GPU's copy of the tile is not the CPU's.
randgrid_status rg_check_gpu_on_tile(const rg_backend *backend, const rg_plan *plan, uint64_t tile);
