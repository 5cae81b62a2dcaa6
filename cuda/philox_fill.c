// Chooses the Philox launches for a shape and a range.
//
// A segment is some rows of one block of the dataset. An item is one path's part of a segment, or
// that of a few neighbouring paths, and is what a GPU thread makes at a time.
#include "cuda/family.h"
#include "cuda/philox_kernels.h"
#include "generators/generator.h"

enum {
    NARROWEST_DIRECT = 32, // the smallest nt whose rows are stored directly
    MAX_ROWS = 64,
    LARGE_TABLE = 48 << 10, // A thread block that copies more bytes than this is slow to start.
    MAX_SEGMENTS = RG_PHILOX_LONGEST_LAUNCH / 2 + (1 << 16), // more than a launch can reach
};

// Returns the number of values in one vector store.
static uint32_t width_of(const rg_gpu_order *order) {
    return (uint32_t)(RG_PHILOX_VECTOR_BYTES / order->plan->layout.value_bytes);
}

// The kernel for row vectors needs all the paths of an item to start at word 0 of the same Philox
// block, and no counter to carry into its next word.
static bool suits_row_vectors(const rg_philox_grid *grid, uint32_t width) {
    return grid->nt % width == 0 && grid->phase == 0 && grid->path_substreams &&
           grid->first_substream % width == 0 &&
           grid->first_block + grid->np * grid->draws_per_value / 4 <= UINT32_MAX;
}

static rg_philox_method method_for(const rg_philox_grid *grid, const rg_gpu_order *order) {
    if (RG_IS_VERSION_1_KIND(order->plan->mapping.transform.kind))
        return grid->nt < NARROWEST_DIRECT ? RG_PHILOX_STAGED : RG_PHILOX_COLUMNS;
    const uint32_t width = width_of(order);
    const uintptr_t address = (uintptr_t)order->values / order->plan->layout.value_bytes;
    const bool is_aligned = (address - order->range.first) % width == 0;
    const uint64_t first_substream = grid->first_substream + order->range.first;
    if (grid->np == 1 && grid->path_substreams && grid->phase % grid->draws_per_value == 0 &&
        (uint32_t)first_substream + order->range.count <= UINT32_MAX)
        return RG_PHILOX_FIRSTS;
    if (is_aligned && grid->nt == 1 && (grid->nb == 1 || grid->np % width == 0) &&
        width * grid->draws_per_value <= 4 && grid->phase % (width * grid->draws_per_value) == 0)
        return RG_PHILOX_PATH_VECTORS;
    if (grid->nt < NARROWEST_DIRECT)
        return RG_PHILOX_STAGED;
    return rg_fill_length(order) > 0 && is_aligned && suits_row_vectors(grid, width)
               ? RG_PHILOX_ROW_VECTORS
               : RG_PHILOX_COLUMNS;
}

static uint32_t rows_for(rg_philox_method method, const rg_gpu_order *order) {
    if (method == RG_PHILOX_FIRSTS)
        return 1;
    if (method == RG_PHILOX_PATH_VECTORS)
        return width_of(order);
    if (method == RG_PHILOX_STAGED)
        return RG_PHILOX_STAGED_DRAWS / order->plan->grid.philox.draws_per_value;
    return (uint32_t)rg_min_u64(MAX_ROWS, rg_fill_length(order) / 4 * 4 + 4);
}

static void number_items(rg_philox_launch *launch, rg_run range, uint32_t width) {
    rg_philox_grid *grid = &launch->grid;
    const uint64_t per_block = rg_divide_up(grid->np, launch->rows);
    const uint64_t first_row = range.first / grid->nt;
    const uint64_t last_row = (rg_run_end(range) - 1) / grid->nt;
    const uint64_t block = first_row / grid->np;
    const uint64_t first = first_row % grid->np / launch->rows;
    const uint64_t last =
        (last_row / grid->np - block) * per_block + last_row % grid->np / launch->rows;
    const uint64_t numbered = rg_min_u64(per_block, MAX_SEGMENTS);
    launch->first_segment = (uint32_t)(numbered - rg_min_u64(per_block - first, numbered));
    launch->points_cut = (first - launch->first_segment) * launch->rows;
    launch->segments_per_block = rg_divisor_of((uint32_t)numbered);
    launch->items_per_segment =
        rg_divisor_of((uint32_t)grid->nt / (launch->method == RG_PHILOX_ROW_VECTORS ? width : 1));
    launch->items = (uint32_t)((last - first + 1) * launch->items_per_segment.d);
    launch->count = (uint32_t)range.count;
    launch->whole_vectors_below = (uint32_t)(range.count - rg_min_u64(range.count, width - 1));
    launch->origin = (uint32_t)(block * grid->np * grid->nt - range.first);
    const rg_philox_place place = rg_philox_locate(grid, block * grid->nt, 0);
    grid->first_substream = place.substream;
    grid->first_block = place.block;
    grid->phase = place.phase;
}

static randgrid_status launch_once(const rg_gpu_order *order) {
    rg_philox_launch launch = {.mapping = order->plan->mapping,
                               .grid = rg_philox_grid_simplified(&order->plan->grid.philox),
                               .values = order->values,
                               .table_room = rg_table_room(order)};
    launch.method = method_for(&launch.grid, order);
    launch.rows = rows_for(launch.method, order);
    number_items(&launch, order->range, width_of(order));
    const uint64_t blocks =
        rg_min_u64(rg_divide_up(launch.items, rg_philox_threads(launch.method)),
                   rg_blocks_for(order, rg_philox_table_bytes(&launch) > LARGE_TABLE));
    return RG_CUDA_STATUS(rg_philox_launch_kernel(&launch, (unsigned)blocks, order->stream));
}

static randgrid_status fill(const rg_gpu_order *order) {
    for (uint64_t done = 0; done < order->range.count; done += RG_PHILOX_LONGEST_LAUNCH) {
        rg_gpu_order part = *order;
        part.range = (rg_run){order->range.first + done,
                              rg_min_u64(order->range.count - done, RG_PHILOX_LONGEST_LAUNCH)};
        part.values = (char *)order->values + done * order->plan->layout.value_bytes;
        RG_TRY(launch_once(&part));
    }
    return RANDGRID_OK;
}

static randgrid_status fill_lines(const rg_gpu_order *order, const rg_box *box) {
    rg_box_launch launch = rg_box_launch_of(order, box, rg_piece_for(order, box, 4, RG_BOX_CHUNK));
    return RG_CUDA_STATUS(rg_philox_launch_box(&launch, &order->plan->grid.philox, order->stream));
}

static bool narrow(rg_plan *plan, rg_place corner, uint64_t path_step) {
    rg_philox_grid *grid = &plan->grid.philox;
    const rg_philox_place place = rg_philox_locate(grid, corner.path, corner.point);
    grid->nb = plan->layout.nb;
    grid->nt = 1;
    grid->np = plan->layout.np;
    grid->first_substream = place.substream;
    grid->first_block = place.block;
    grid->phase = place.phase;
    return grid->path_substreams && path_step == 1;
}

static randgrid_status load_kernels(const rg_gpu_order *order) {
    const rg_plan *plan = order->plan;
    rg_philox_launch launch = {.mapping = plan->mapping};
    for (launch.method = RG_PHILOX_COLUMNS; launch.method <= RG_PHILOX_FIRSTS; launch.method++)
        for (int shares_table = 0; shares_table < 2; shares_table++) {
            launch.table_room = shares_table ? order->gpu.shared_bytes : 0;
            RG_CUDA(rg_philox_launch_kernel(&launch, 0, NULL));
        }
    return RG_CUDA_STATUS(
        rg_philox_launch_box(&(rg_box_launch){.mapping = plan->mapping}, &plan->grid.philox, NULL));
}

const rg_gpu_family rg_philox_gpu = {
    .fill = fill, .load_kernels = load_kernels, .fill_lines = fill_lines, .narrow = narrow};
