// Decides whether the kernel for rows suits a fill, and chooses its launches. row_launch.h has the
// terms.
#include "cuda/family.h"
#include "cuda/row_launch.h"
#include "cuda/stage_kernels.h"

enum {
    LONGEST_LAUNCH = 1 << 30,
    // Sobol's adjacent rows of threads are four paths apart. Stored directly, a path with fewer
    // columns than this would leave gaps in each store.
    FEWEST_DIRECT_COLUMNS = 4,
};

static uint32_t width_of(const rg_plan *plan) {
    return (uint32_t)(RG_COLUMN_BYTES / plan->layout.value_bytes);
}

static rg_rows_launch launch_of(const rg_gpu_order *order, rg_rows_method method) {
    const rg_plan *plan = order->plan;
    return (rg_rows_launch){.mapping = plan->mapping,
                            .stage = plan->stage,
                            .method = method,
                            .is_sobol = plan->generator->family == RG_FAMILY_sobol,
                            .shared_bytes = order->gpu.shared_bytes};
}

static bool has_row_kernels(const rg_plan *plan) {
    return (plan->generator->family == RG_FAMILY_philox ||
            plan->generator->family == RG_FAMILY_sobol) &&
           !RG_IS_VERSION_1_KIND(plan->mapping.transform.kind);
}

// Takes the team size that gives the most threads a column. A smaller team waits less at its
// barriers, so a larger one must do clearly better. Without a stage, a kernel that leaves many
// threads idle is no quicker than the ordinary one.
static bool choose_team(rg_rows_launch *launch) {
    const uint32_t block_threads = RG_ROWS_THREADS(launch->method);
    uint32_t best_percent = 0;
    for (uint32_t threads = RG_SMALLEST_TEAM; threads <= block_threads; threads += 32) {
        const uint32_t rows = threads / launch->columns.d;
        const uint32_t percent = 100 * rows * launch->columns.d / threads;
        if (block_threads % threads != 0 || percent <= best_percent + 5)
            continue;
        best_percent = percent;
        launch->team_threads = threads;
        launch->team_rows = rows;
    }
    return best_percent >= (launch->method == RG_ROWS_STAGED ? 1 : 85);
}

// Finds how many paths before the range's first one tile 0 must start, for its address to be
// aligned and, with Sobol, for its first point to be a multiple of four.
static bool choose_lead(const rg_gpu_order *order, bool is_sobol, uint64_t *lead) {
    const rg_plan *plan = order->plan;
    const uint64_t address = (uintptr_t)order->values / plan->layout.value_bytes;
    for (*lead = 0; *lead < 4; ++*lead) {
        const uint64_t path = order->range.first / plan->layout.np - *lead;
        if ((address - order->range.first + path * plan->layout.np) % width_of(plan) == 0 &&
            (!is_sobol || (plan->grid.sobol.first_point + path) % 4 == 0))
            return true;
    }
    return false;
}

static bool carries(uint64_t first, uint64_t count) { return (first ^ (first + count)) >> 32; }

// Sets the generator up so that tile 0 starts at `first_path`, which may have wrapped below 0.
static bool place_generator(const rg_plan *plan, uint64_t first_path, uint64_t paths,
                            rg_rows_launch *launch) {
    if (launch->is_sobol) {
        launch->sobol = (rg_sobol_source){plan->grid.sobol, plan->generator_table.cells};
        launch->sobol.grid.first_point += (uint32_t)first_path;
        return (uintptr_t)launch->sobol.table / sizeof(uint32_t) % width_of(plan) == 0;
    }
    const rg_philox_grid *grid = &plan->grid.philox;
    launch->keys = grid->keys;
    launch->first_substream = grid->first_substream + first_path;
    launch->first_block = grid->first_block;
    return grid->path_substreams && grid->phase == 0 && !carries(launch->first_substream, paths) &&
           !carries(launch->first_block, launch->columns.d);
}

static rg_rows_method method_for(const rg_plan *plan) {
    const uint64_t np = plan->layout.np;
    if (plan->stage.factors)
        return RG_ROWS_STAGED;
    const bool has_gaps =
        plan->generator->family == RG_FAMILY_sobol && np / width_of(plan) < FEWEST_DIRECT_COLUMNS;
    return np % width_of(plan) == 0 && !has_gaps ? RG_ROWS_DIRECT : RG_ROWS_TILED;
}

static bool may_suit(const rg_gpu_order *order) {
    const rg_plan *plan = order->plan;
    return has_row_kernels(plan) && plan->layout.nt == 1 && plan->layout.np > 1 &&
           plan->layout.np <= UINT16_MAX && rg_fill_length(order) > 0 &&
           (!plan->stage.has_bridge || plan->stage.steps <= RG_ROWS_MAX_BRIDGED_STEPS) &&
           (!plan->stage.has_correlation || plan->stage.factors <= RG_FEW_FACTORS);
}

// Works out the launch for a range of at most LONGEST_LAUNCH values. Returns its number of thread
// blocks, or 0 if the kernel does not suit.
static unsigned plan_launch(const rg_gpu_order *order, rg_rows_launch *launch) {
    const rg_plan *plan = order->plan;
    const rg_run range = order->range;
    const uint64_t np = plan->layout.np;
    *launch = launch_of(order, method_for(plan));
    launch->columns = rg_divisor_of((uint32_t)rg_divide_up(np, width_of(plan)));
    size_t shared_bytes;
    uint64_t lead;
    if (!rg_rows_has_kernel(launch, &shared_bytes) || !choose_team(launch) ||
        !choose_lead(order, launch->is_sobol, &lead))
        return 0;
    const uint64_t first_path = range.first / np - lead;
    const uint64_t paths = rg_divide_up(rg_run_end(range), np) - first_path;
    if (!place_generator(plan, first_path, paths, launch))
        return 0;
    launch->values = order->values;
    launch->count = (uint32_t)range.count;
    launch->whole_vectors_below =
        (uint32_t)(range.count - rg_min_u64(range.count, width_of(plan) - 1));
    launch->origin = (uint32_t)(first_path * np - range.first);
    launch->np = (uint32_t)np;
    launch->factors = rg_divisor_of((uint32_t)rg_max_u64(1, plan->stage.factors));
    launch->tiles =
        (uint32_t)rg_divide_up(paths, (uint64_t)RG_PATHS_PER_THREAD * launch->team_rows);
    const uint64_t teams_per_block = RG_ROWS_THREADS(launch->method) / launch->team_threads;
    launch->tiles_per_team = (uint32_t)rg_divide_up(
        launch->tiles, rg_blocks_for(order, shared_bytes > 0) * teams_per_block);
    return (unsigned)rg_divide_up(launch->tiles, launch->tiles_per_team * teams_per_block);
}

static rg_gpu_order part_from(const rg_gpu_order *order, uint64_t done) {
    rg_gpu_order part = *order;
    part.range =
        (rg_run){order->range.first + done, rg_min_u64(order->range.count - done, LONGEST_LAUNCH)};
    part.values = (char *)order->values + done * order->plan->layout.value_bytes;
    return part;
}

randgrid_status rg_gpu_try_rows(const rg_gpu_order *order, bool *is_queued) {
    rg_rows_launch launch;
    *is_queued = may_suit(order);
    for (uint64_t done = 0; *is_queued && done < order->range.count; done += LONGEST_LAUNCH) {
        const rg_gpu_order part = part_from(order, done);
        *is_queued = plan_launch(&part, &launch) > 0;
    }
    for (uint64_t done = 0; *is_queued && done < order->range.count; done += LONGEST_LAUNCH) {
        const rg_gpu_order part = part_from(order, done);
        const unsigned blocks = plan_launch(&part, &launch);
        RG_CUDA(rg_rows_launch_kernel(&launch, blocks, order->stream));
    }
    return RANDGRID_OK;
}

randgrid_status rg_gpu_load_row_kernels(const rg_gpu_order *order) {
    const rg_rows_method last = order->plan->stage.factors ? RG_ROWS_STAGED : RG_ROWS_TILED;
    for (rg_rows_method method = RG_ROWS_DIRECT; has_row_kernels(order->plan) && method <= last;
         method++) {
        rg_rows_launch launch = launch_of(order, method);
        RG_CUDA(rg_rows_launch_kernel(&launch, 0, NULL));
    }
    return RANDGRID_OK;
}
