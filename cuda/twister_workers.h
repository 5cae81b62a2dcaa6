// A twister's batches on the GPU: a thread block for each worker, whose state stays on the device
// from one tile to the next.
#pragma once

#include "core/engine.h"
#include "cuda/runtime.h"

typedef struct rg_twister_workers rg_twister_workers;

// *workers is to be closed even if this fails.
randgrid_status rg_twister_workers_open(const randgrid_recipe *recipe, size_t count, int threads,
                                        rg_twister_workers **workers);

// The stream must wait for the last batch's kernel, and this slot's last batch must be finished.
randgrid_status rg_twister_workers_start(rg_twister_workers *workers, int slot,
                                         const uint64_t *tiles, size_t count, char *values,
                                         cudaStream_t stream);
void rg_twister_workers_close(rg_twister_workers *workers);
