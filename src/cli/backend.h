// Each rank's back end: a GPU, or CPU threads with an instruction set.
#pragma once

#include "cli/commands.h"
#include "core/tile_stream.h"
#include "cpu/kernels.h"
#include "cuda/gpu.h"

typedef struct {
    bool is_gpu;
    rg_gpu gpu;
    const rg_kernels *kernels;
    int threads;
    char why_no_gpu[256]; // where `auto` fell back to the CPU
} rg_backend;

// For one process that works alone.
randgrid_status rg_backend_choose_alone(const rg_request *request, rg_backend *backend);

// Collective. Warns if ranks share a GPU.
randgrid_status rg_backend_choose(const rg_request *request, rg_backend *backend);

// An engine whose batches come with checksums.
randgrid_status rg_backend_open(const rg_backend *backend, const randgrid_recipe *recipe,
                                uint64_t most_tiles, rg_engine **engine);

// The tiles in each of that engine's two buffers.
size_t rg_backend_workers(const rg_backend *backend, const randgrid_recipe *recipe,
                          uint64_t most_tiles);

// The outcome of an engine's call. A GPU's failure gets the device's name.
randgrid_status rg_backend_outcome(const rg_backend *backend, randgrid_status status);

// Makes a list of tiles, in no set order unless `in_order`, and gives each to `visit`.
typedef randgrid_status rg_tile_visitor(void *context, const rg_tile *tile);
randgrid_status rg_backend_visit(const rg_backend *backend, const randgrid_recipe *recipe,
                                 const rg_run_list *tiles, bool in_order, rg_tile_visitor *visit,
                                 void *context);

// Makes one tile with an engine of its own.
randgrid_status rg_backend_tile_checksum(const rg_backend *backend, const randgrid_recipe *recipe,
                                         uint64_t tile, uint64_t *checksum);

// Fails if a GPU's copy of the tile is not the CPU's.
randgrid_status rg_backend_check_sample(const rg_backend *backend, const randgrid_recipe *recipe,
                                        uint64_t tile);
