// Each family of generators chooses the launches that fill the current GPU for a plan and a range.
#pragma once

#include "cuda/box_kernels.h"
#include "cuda/gpu.h"
#include "cuda/runtime.h"

typedef struct {
    const rg_plan *plan; // a family is given one whose tables are on the device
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
    // Loads every kernel that `fill` and `fill_lines` could launch for the plan.
    randgrid_status (*load_kernels)(const rg_plan *plan);
    // These may be NULL. The first queues all that later fills within the order's range will need.
    // Whatever it has stored is released even if it fails.
    randgrid_status (*prepare)(const rg_gpu_order *order, void **prepared);
    void (*release)(void *prepared);

    // Optional. Fills a box whose lines are along paths. It has at most RG_LARGEST_BOX values.
    randgrid_status (*fill_lines)(const rg_gpu_order *order, const rg_box *box);
} rg_gpu_family;

#define RG_DECLARE_GPU_FAMILY(family) extern const rg_gpu_family rg_##family##_gpu;
RG_FAMILIES(RG_DECLARE_GPU_FAMILY)

const rg_gpu_family *rg_gpu_family_of(const rg_plan *plan);

// Queues a box, given an order that lacks only its range. The order's values are the box's array.
randgrid_status rg_gpu_fill_box(const rg_gpu_order *order, const rg_box *box);

// Queues a fill that has not been prepared. The plan's tables are the host's.
randgrid_status rg_gpu_launch(const rg_plan *plan, const rg_box *box, void *array,
                              cudaStream_t stream, size_t host_threads);

// The same for a plan that has a stage.
randgrid_status rg_gpu_fill_by_stage(const rg_gpu_order *order, const rg_box *box);

// Loads the kernels that any family's boxes and stages use.
randgrid_status rg_gpu_load_shared_kernels(const rg_plan *plan);

// Halves a box, along its outermost axis first, until no part measures more than `most`.
typedef randgrid_status rg_box_filler(const rg_gpu_order *order, const rg_box *box);
randgrid_status rg_gpu_in_parts(const rg_gpu_order *order, const rg_box *box,
                                uint64_t (*measure)(const rg_plan *, const rg_box *), uint64_t most,
                                rg_box_filler *fill);

// A power of two from `shortest` to `longest`, that leaves every multiprocessor enough threads.
uint32_t rg_piece_for(const rg_gpu_order *order, const rg_box *box, uint32_t shortest,
                      uint32_t longest);

// A thread for each piece of up to `piece` values of each line.
rg_box_launch rg_box_launch_of(const rg_gpu_order *order, const rg_box *box, uint32_t piece);

// As rg_gpu_prepare(), for long fills within one range.
randgrid_status rg_gpu_prepare_for_tiles(const rg_plan *plan, rg_run range, size_t host_threads,
                                         rg_gpu_plan *prepared);

// A kernel that met plain host memory would ruin the caller's whole CUDA context.
randgrid_status rg_gpu_check_pointer(const void *values, cudaStream_t stream);
