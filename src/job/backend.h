// Each rank's back end: a GPU, or CPU threads with an instruction set.
#pragma once

#include "cpu/kernels.h"
#include "cuda/gpu.h"
#include "job/job.h"

typedef struct {
    bool is_gpu;
    rg_gpu gpu;
    const rg_kernels *kernels;
    size_t threads;
    char why_no_gpu[256]; // where `auto` fell back to the CPU
} rg_backend;

// For one process that works alone.
randgrid_status rg_backend_choose_alone(const rg_job *job, rg_backend *backend);

// Collective. Warns if ranks share a GPU.
randgrid_status rg_backend_choose(const rg_job *job, rg_backend *backend);

// One thread of the same rank's CPU.
static inline rg_backend rg_backend_one_core(const rg_backend *backend) {
    return (rg_backend){.kernels = backend->kernels, .threads = 1};
}

// A stream of a list of tiles that is not empty, with their checksums.
randgrid_status rg_backend_stream(const rg_backend *backend, const rg_plan *plan,
                                  const rg_run_list *tiles, rg_tile_stream **stream);

// The tiles that such a stream holds at once.
size_t rg_backend_buffered_tiles(const rg_backend *backend, const rg_plan *plan, uint64_t tiles);

// The status of a call to the back end. A GPU's failure gets the device's name.
randgrid_status rg_backend_status(const rg_backend *backend, randgrid_status status);
