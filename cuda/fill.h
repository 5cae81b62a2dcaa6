// Each family of generators chooses the launches that fill the current GPU for a plan and a range.
#pragma once

#include "cuda/runtime.h"
#include "recipe/plan.h"

typedef struct {
    const rg_plan *plan;
    rg_run range; // not empty
    void *values;
    cudaStream_t stream;
    size_t host_threads; // for any skip-ahead
} rg_gpu_order;

typedef randgrid_status rg_gpu_filler(const rg_gpu_order *order);
#define RG_DECLARE_FILLER(family) rg_gpu_filler rg_##family##_fill;
RG_FAMILIES(RG_DECLARE_FILLER)

// Calls the one for the plan's generator.
rg_gpu_filler rg_gpu_launch;
