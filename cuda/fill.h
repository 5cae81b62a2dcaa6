// The fills that a stream of tiles uses, besides those in gpu.h.
#pragma once

#include "cuda/gpu.h"
#include "cuda/runtime.h"

// Queues a fill that has not been prepared. It first sends the plan's tables from the host.
randgrid_status rg_gpu_launch(const rg_plan *plan, const rg_box *box, void *array,
                              cudaStream_t stream, size_t host_threads);

// Does what rg_gpu_prepare() does, for long fills that all lie within `range`.
randgrid_status rg_gpu_prepare_for_tiles(const rg_plan *plan, rg_run range, size_t host_threads,
                                         rg_gpu_plan *prepared);
