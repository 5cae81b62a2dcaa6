// Chooses the MRG32k3a launch for a shape and a range.
//
// A segment is some rows of one block of the dataset, and a GPU thread makes one path's part of a
// segment at a time.
#include "cuda/family.h"
#include "cuda/mrg_kernels.h"

enum {
    NARROWEST_DIRECT = 32, // the smallest nt whose rows are stored directly
    // With fewer rows in a segment, the jumps cost more than idle threads would.
    FEWEST_ROWS = 12,
    // A fill of fewer values leaves most of the GPU idle, so it may have half as many rows.
    SHORT_FILL = 1 << 17,
    MAX_ROWS = 192,
    // The method RUNS makes whole runs, so it would waste too much of a path shorter than this.
    SHORTEST_IN_RUNS = 32,
    MAX_ROWS_IN_RUNS = 256,
    // A launch has this many waves of thread blocks, so that multiprocessors which finish early get
    // more work. Large thread blocks take too long to start for that to pay.
    WAVES = 3,
    MAX_THREADS = 1 << 20,
    SHORTEST_PIECE = 8, // of a box's line
    LONGEST_PIECE = 128,
};

static uint64_t segments_per_block(const rg_mrg_launch *launch) {
    return launch->padded_np / launch->rows;
}

static uint64_t segment_of_value(const rg_mrg_launch *launch, uint64_t index) {
    const uint64_t row = index / launch->nt;
    return row / launch->np * segments_per_block(launch) + row % launch->np / launch->rows;
}

static rg_mrg_place place_of_segment(const rg_mrg_launch *launch, uint64_t segment) {
    const uint64_t point = segment % segments_per_block(launch) * launch->rows;
    return (rg_mrg_place){segment / segments_per_block(launch) * launch->np + point, point};
}

// Sequence version 1's formulas are too slow to gain from the method RUNS, which is not built for
// them.
static bool can_make_runs(const rg_plan *plan) {
    const uint32_t kind = plan->mapping.transform.kind;
    return kind != RANDGRID_NORMAL && kind != RANDGRID_EXPONENTIAL;
}

static rg_mrg_method method_for(const rg_mrg_grid *grid, const rg_gpu_order *order) {
    if (grid->nt >= NARROWEST_DIRECT)
        return RG_MRG_DIRECT;
    return grid->nt == 1 && grid->np >= SHORTEST_IN_RUNS && rg_fill_length(order) > 0 &&
                   can_make_runs(order->plan)
               ? RG_MRG_RUNS
               : RG_MRG_STAGED;
}

static uint32_t rows_per_segment(const rg_mrg_launch *launch, size_t value_bytes,
                                 uint64_t threads) {
    const uint64_t np = launch->np;
    const uint64_t values = launch->end - launch->first;
    const uint64_t each = rg_divide_up(values, threads);
    if (launch->method == RG_MRG_STAGED)
        return (uint32_t)rg_min_u64(np, RG_MRG_STAGED_ROWS);
    if (launch->method == RG_MRG_RUNS) {
        const uint64_t most = rg_min_u64(MAX_ROWS_IN_RUNS, rg_max_u64(SHORTEST_IN_RUNS, each));
        return (uint32_t)rg_min_u64(np, rg_round_up(rg_divide_up(np, rg_divide_up(np, most)),
                                                    RG_MRG_RUN_BYTES / value_bytes));
    }
    const uint64_t fewest = values <= SHORT_FILL ? FEWEST_ROWS / 2 : FEWEST_ROWS;
    return (uint32_t)rg_divide_up(np,
                                  rg_divide_up(np, rg_min_u64(MAX_ROWS, rg_max_u64(fewest, each))));
}

// Returns how many items to take in each round: as many as fit in `room`, or fewer if that makes
// the rounds equal.
static uint64_t even_round(uint64_t items, uint64_t room) {
    return rg_divide_up(items, rg_divide_up(items, rg_max_u64(1, room)));
}

// Chooses how many segments are made at once, and returns the number of thread blocks.
static unsigned choose_grid(rg_mrg_launch *launch, unsigned threads, uint64_t max_blocks) {
    const uint64_t segments =
        segment_of_value(launch, launch->end - 1) - segment_of_value(launch, launch->first) + 1;
    uint64_t blocks;
    if (launch->method == RG_MRG_STAGED) {
        launch->segments_per_panel = threads / launch->nt;
        blocks = even_round(rg_divide_up(segments, launch->segments_per_panel), max_blocks);
        launch->segments_at_once = (uint32_t)blocks * launch->segments_per_panel;
    } else {
        launch->segments_at_once =
            (uint32_t)even_round(segments, max_blocks * threads / launch->nt);
        blocks = rg_divide_up((uint64_t)launch->segments_at_once * launch->nt, threads);
    }
    launch->rounds = rg_divide_up(segments, launch->segments_at_once);
    return (unsigned)blocks;
}

// Returns how many powers of two are needed to add up to any number up to `most`.
static size_t powers_for(uint64_t most) {
    return rg_min_u64(RG_MRG_LAUNCH_POWERS, 64 - (size_t)__builtin_clzll(most | 1));
}

static void prepare_jumps(rg_mrg_launch *launch, const rg_mrg_grid *grid) {
    const uint64_t per_block = segments_per_block(launch);
    const uint64_t first_segment = segment_of_value(launch, launch->first);
    const uint64_t cap = (uint64_t)launch->segments_at_once + RG_MRG_STAGING_THREADS;
    launch->segments_per_block = (uint32_t)rg_min_u64(per_block, cap);
    launch->segments_left = (uint32_t)rg_min_u64(per_block - first_segment % per_block, cap);
    launch->start = place_of_segment(launch, first_segment);
    launch->panel_step = place_of_segment(launch, launch->segments_per_panel);
    launch->grid_step = place_of_segment(launch, launch->segments_at_once);

    const uint64_t first_path = first_segment / per_block * grid->nt;
    launch->at_start = rg_mrg_grid_state(grid, first_path, launch->start.point);
    launch->at_next_block = rg_mrg_grid_state(grid, first_path + grid->nt, 0);
    rg_mrg_powers_of(grid->path_draws, powers_for((cap / per_block + 1) * grid->nt),
                     launch->path_powers);
    rg_mrg_powers_of(rg_mrg_grid_distance(grid, 0, launch->rows),
                     powers_for(launch->segments_per_block), launch->segment_powers);
    if (launch->rounds == 1)
        return;

    const uint64_t paths = launch->segments_at_once / per_block * grid->nt;
    const int64_t points = (int64_t)launch->grid_step.point;
    launch->grid_jump = rg_mrg_jump_of(rg_mrg_grid_distance(grid, paths, points));
    // A step of 0 points never carries into the next block, and the distance for that case could be
    // negative.
    if (points > 0)
        launch->grid_jump_with_carry = rg_mrg_jump_of(
            rg_mrg_grid_distance(grid, paths + grid->nt, points - (int64_t)launch->padded_np));
}

static randgrid_status fill(const rg_gpu_order *order) {
    const rg_plan *plan = order->plan;
    const rg_run range = order->range;
    const rg_mrg_grid grid = rg_mrg_grid_simplified(&plan->grid.mrg);
    rg_mrg_launch launch = {.mapping = plan->mapping,
                            .values = order->values,
                            .first = range.first,
                            .end = rg_run_end(range),
                            .np = grid.np,
                            .row_bytes = grid.nt * plan->layout.value_bytes,
                            .nt = (uint32_t)grid.nt,
                            .method = method_for(&grid, order),
                            .table_room = rg_table_room(order)};
    unsigned threads = 0;
    int blocks_each = 0;
    RG_CUDA(rg_mrg_block_size(&launch, &threads, &blocks_each));
    const uint64_t waves = threads <= RG_MRG_STAGING_THREADS ? WAVES : 1;
    const uint64_t max_blocks =
        rg_min_u64(rg_max_u64(1, waves * (uint64_t)blocks_each * order->gpu.multiprocessors),
                   MAX_THREADS / threads);
    launch.rows = rows_per_segment(&launch, plan->layout.value_bytes, max_blocks * threads);
    launch.padded_np = rg_round_up(grid.np, launch.rows);
    const unsigned blocks = choose_grid(&launch, threads, max_blocks);
    prepare_jumps(&launch, &grid);
    return RG_CUDA_STATUS(rg_mrg_launch_kernel(&launch, blocks, order->stream));
}

// Reaching the start of a piece costs about a dozen jumps, so the pieces may be long.
static randgrid_status fill_lines(const rg_gpu_order *order, const rg_box *box) {
    const rg_mrg_grid *grid = &order->plan->grid.mrg;
    rg_box_launch launch =
        rg_box_launch_of(order, box, rg_piece_for(order, box, SHORTEST_PIECE, LONGEST_PIECE));
    rg_mrg_box_jumps jumps = {.corner = rg_mrg_grid_state(grid, launch.path, launch.point)};
    uint32_t used = 0;
    for (uint32_t k = 0; k < launch.axes; k++) {
        const rg_launched_axis *axis = &launch.axis[k];
        const uint64_t indices = launch.ids && k == 1 ? launch.paths : axis->count.d;
        const size_t powers = 64 - (size_t)__builtin_clzll((indices - 1) | 1);
        rg_mrg_powers_of(rg_mrg_grid_distance(grid, axis->paths, (int64_t)axis->points), powers,
                         jumps.powers + used);
        jumps.first_power[k] = used;
        used += (uint32_t)powers;
    }
    return RG_CUDA_STATUS(rg_mrg_launch_box(&launch, &jumps, order->stream));
}

static bool narrow(rg_plan *plan, rg_place corner, uint64_t path_step) {
    const rg_mrg_grid *grid = &plan->grid.mrg;
    plan->grid.mrg = (rg_mrg_grid){plan->layout.nb,
                                   1,
                                   plan->layout.np,
                                   grid->draws_per_value,
                                   rg_mrg_grid_distance(grid, path_step, 0),
                                   rg_mrg_grid_state(grid, corner.path, corner.point)};
    return true;
}

static randgrid_status load_kernels(const rg_gpu_order *order) {
    const rg_plan *plan = order->plan;
    rg_mrg_launch launch = {.mapping = plan->mapping};
    const rg_mrg_method last = can_make_runs(plan) ? RG_MRG_RUNS : RG_MRG_STAGED;
    for (launch.method = RG_MRG_DIRECT; launch.method <= last; launch.method++)
        for (int shares_table = 0; shares_table < 2; shares_table++) {
            launch.table_room = shares_table ? order->gpu.shared_bytes : 0;
            RG_CUDA(rg_mrg_launch_kernel(&launch, 0, NULL));
        }
    return RG_CUDA_STATUS(
        rg_mrg_launch_box(&(rg_box_launch){.mapping = plan->mapping}, NULL, NULL));
}

const rg_gpu_family rg_mrg_gpu = {
    .fill = fill, .load_kernels = load_kernels, .fill_lines = fill_lines, .narrow = narrow};
