// What the host code in this folder shares: what each family of generators must provide on a GPU,
// and the ways to fill a box that are built on that.
#pragma once

#include "base/box.h"
#include "cuda/box_kernels.h"
#include "cuda/runtime.h"
#include "recipe/plan.h"

// A request to fill memory on the current device, or to prepare for such fills.
typedef struct {
    const rg_plan *plan; // Its tables are on the device.
    rg_run range;        // not empty
    void *values;
    cudaStream_t stream;
    size_t host_threads; // The host may use this many threads for skip-ahead.
    rg_gpu_size gpu;
    const void *prepared; // What the family's `prepare` stored, or NULL.
    bool is_for_tiles;    // This tells `prepare` that every later fill will be long.
    const uint64_t *ids; // For `fill_lines`: NULL, or the paths that the box's one axis stands for.
} rg_gpu_order;

typedef struct {
    // Queues the kernels that fill the order's range of stored values.
    randgrid_status (*fill)(const rg_gpu_order *order);

    // Loads every kernel that `fill` and `fill_lines` could launch for the order's plan.
    randgrid_status (*load_kernels)(const rg_gpu_order *order);

    // Optional. `prepare` queues the making of all that later fills within the order's range will
    // need. `release` is called for whatever it has stored, even if it fails.
    randgrid_status (*prepare)(const rg_gpu_order *order, void **prepared);
    void (*release)(void *prepared);

    // Optional. Fills a box whose lines run along paths, and that has at most RG_LARGEST_BOX
    // values.
    randgrid_status (*fill_lines)(const rg_gpu_order *order, const rg_box *box);

    // Optional. Changes a plan's grid to that of a part of its dataset, in which nt is 1. The part
    // has the layout that the plan has already been given. Its paths start at `corner`, and are
    // `path_step` apart. This returns false if the family's grids cannot describe such a part.
    bool (*narrow)(rg_plan *plan, rg_place corner, uint64_t path_step);
} rg_gpu_family;

#define RG_DECLARE_GPU_FAMILY(family) extern const rg_gpu_family rg_##family##_gpu;
RG_FAMILIES(RG_DECLARE_GPU_FAMILY)

// Returns a measure of a fill's length. It is 0 for a short fill, which is quickest if each thread
// does as little as possible and no table is copied to shared memory.
static inline uint64_t rg_fill_length(const rg_gpu_order *order) {
    return order->range.count / order->gpu.multiprocessors >> 14;
}

// Returns the shared memory that a fill's kernel may use for a table.
static inline uint32_t rg_table_room(const rg_gpu_order *order) {
    return rg_fill_length(order) > 0 ? order->gpu.shared_bytes : 0;
}

// Returns how many thread blocks should share a fill. Many short blocks store more quickly than a
// few long ones, but long ones are better if each `starts_slowly`. The blocks come in whole waves
// of two for each multiprocessor.
static inline uint64_t rg_blocks_for(const rg_gpu_order *order, bool starts_slowly) {
    const uint64_t wave = 2 * (uint64_t)order->gpu.multiprocessors;
    return wave * rg_max_u64(order->range.count / wave >> (starts_slowly ? 20 : 16),
                             starts_slowly ? 1 : 2);
}

// Queues the fill of the order's range by the kernel for rows, if that suits it. This is the only
// kernel that applies the plan's bridge and correlation itself. `is_queued` says whether it did
// suit.
randgrid_status rg_gpu_try_rows(const rg_gpu_order *order, bool *is_queued);
randgrid_status rg_gpu_load_row_kernels(const rg_gpu_order *order);

// Chooses how many values of a line each thread makes. The result is a power of two from `shortest`
// to `longest`, and is small enough to give every multiprocessor plenty of threads.
uint32_t rg_piece_for(const rg_gpu_order *order, const rg_box *box, uint32_t shortest,
                      uint32_t longest);

// Describes a launch with one thread for each piece, of up to `piece` values, of each line.
rg_box_launch rg_box_launch_of(const rg_gpu_order *order, const rg_box *box, uint32_t piece);

const rg_gpu_family *rg_gpu_family_of(const rg_plan *plan);

// Queues the fill of a box, for a plan that has no bridge and no correlation. The order's range is
// ignored, and its `values` are the box's array.
randgrid_status rg_gpu_fill_plain_box(const rg_gpu_order *order, const rg_box *box);

// Halves a box, along its outermost axis first, until `measure` gives at most `limit` for every
// part. It calls `fill` for each part.
typedef randgrid_status rg_box_filler(const rg_gpu_order *order, const rg_box *box);
randgrid_status rg_gpu_in_parts(const rg_gpu_order *order, const rg_box *box,
                                uint64_t (*measure)(const rg_plan *, const rg_box *),
                                uint64_t limit, rg_box_filler *fill);

// Does what rg_gpu_fill_plain_box() does, for a plan that has a bridge or a correlation.
randgrid_status rg_gpu_fill_by_stage(const rg_gpu_order *order, const rg_box *box);

static inline randgrid_status rg_gpu_fill_any_box(const rg_gpu_order *order, const rg_box *box) {
    return order->plan->stage.factors ? rg_gpu_fill_by_stage(order, box)
                                      : rg_gpu_fill_plain_box(order, box);
}

// Queues the fill of a list of paths, which is not empty, into the order's `values`.
randgrid_status rg_gpu_fill_listed(const rg_gpu_order *order, const rg_path_list *list);

// Loads the kernels that are no family's own: the one that copies boxes, and those of the plan's
// stage.
randgrid_status rg_gpu_load_shared_kernels(const rg_plan *plan);
