// Each family of generators chooses the launches that fill the current GPU for a plan and a range.
#pragma once

#include "cuda/gpu.h"
#include "cuda/runtime.h"

typedef struct {
    const rg_plan *plan; // a family is given one whose table is on the device
    rg_run range;        // not empty
    void *values;
    cudaStream_t stream;
    size_t host_threads; // for any skip-ahead
    unsigned multiprocessors;
    const void *prepared; // by the family, or NULL
    bool is_for_tiles;    // in preparing: every fill will be long
} rg_gpu_order;

typedef struct {
    randgrid_status (*fill)(const rg_gpu_order *order);
    // These may be NULL. The first queues all that later fills within the order's range will need.
    // Whatever it has stored is released even if it fails.
    randgrid_status (*prepare)(const rg_gpu_order *order, void **prepared);
    void (*release)(void *prepared);
} rg_gpu_family;

#define RG_DECLARE_GPU_FAMILY(family) extern const rg_gpu_family rg_##family##_gpu;
RG_FAMILIES(RG_DECLARE_GPU_FAMILY)

const rg_gpu_family *rg_gpu_family_of(const rg_plan *plan);

// Queues a fill that has not been prepared. The plan's table is the host's.
randgrid_status rg_gpu_launch(const rg_plan *plan, rg_run range, void *values, cudaStream_t stream,
                              size_t host_threads);

// As rg_gpu_prepare(), for long fills within one range.
randgrid_status rg_gpu_prepare_for_tiles(const rg_plan *plan, rg_run range, size_t host_threads,
                                         rg_gpu_plan *prepared);

// A kernel that met plain host memory would ruin the caller's whole CUDA context.
randgrid_status rg_gpu_check_pointer(const void *values);
