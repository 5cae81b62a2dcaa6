// Chooses the Sobol launch for a shape and a range.
#include "cuda/family.h"

enum {
    LONGEST_LAUNCH = 1 << 30,
    // A thread takes at most this many steps. That is enough to repay finding its first point and
    // copying a table.
    MAX_STEPS = 64,
    // Each multiprocessor gets this many threads before any thread takes more than one step.
    THREADS_EACH = 2048,
    FEWEST_STEPS_TO_SHARE = 8,
};

static rg_sobol_source source_of(const rg_plan *plan) {
    return (rg_sobol_source){plan->grid.sobol, plan->generator_table.cells};
}

static randgrid_status launch_once(const rg_gpu_order *order, rg_run range, void *values) {
    const rg_layout *layout = &order->plan->layout;
    const uint64_t block = layout->nt * layout->np;
    const uint64_t full = RG_SOBOL_VECTOR_BYTES / layout->value_bytes;
    const bool is_by_vectors =
        layout->nt == 1 && (uintptr_t)values % RG_SOBOL_VECTOR_BYTES == 0 &&
        (uintptr_t)order->plan->generator_table.cells / sizeof(uint32_t) % full == 0 &&
        (layout->np | range.first | range.count) % full == 0;
    const uint64_t width = is_by_vectors ? full : 1;
    const uint64_t min_span =
        rg_max_u64(range.count / MAX_STEPS / 2,
                   (uint64_t)order->gpu.multiprocessors * THREADS_EACH * width / 2);
    uint64_t blocks = 1;
    while (blocks * block < min_span)
        blocks *= 2;
    const uint64_t span = rg_min_u64(blocks * block, range.count);
    const uint32_t span_paths = (uint32_t)(blocks * layout->nt);
    rg_sobol_launch launch = {
        .mapping = order->plan->mapping,
        .source = source_of(order->plan),
        .values = values,
        .count = range.count,
        .span = span,
        .nt = (uint32_t)layout->nt,
        .block_values = (uint32_t)block,
        .first_path = (uint32_t)(range.first / block * layout->nt),
        .first_within = (uint32_t)(range.first % block),
        .span_paths = span_paths,
        .steady_column = (span_paths & (0 - span_paths)) / 2,
        .is_by_vectors = is_by_vectors,
        .table_room = range.count / span >= FEWEST_STEPS_TO_SHARE ? order->gpu.shared_bytes : 0};
    const unsigned grid = (unsigned)rg_divide_up(span / width, RG_SOBOL_THREADS);
    return RG_CUDA_STATUS(rg_sobol_launch_kernel(&launch, grid, order->stream));
}

static randgrid_status fill(const rg_gpu_order *order) {
    for (uint64_t done = 0; done < order->range.count; done += LONGEST_LAUNCH)
        RG_TRY(launch_once(order,
                           (rg_run){order->range.first + done,
                                    rg_min_u64(order->range.count - done, LONGEST_LAUNCH)},
                           (char *)order->values + done * order->plan->layout.value_bytes));
    return RANDGRID_OK;
}

static randgrid_status fill_lines(const rg_gpu_order *order, const rg_box *box) {
    rg_box_launch launch = rg_box_launch_of(order, box, 4);
    return RG_CUDA_STATUS(rg_sobol_launch_box(&launch, source_of(order->plan), order->stream));
}

static bool narrow(rg_plan *plan, rg_place corner, uint64_t path_step) {
    plan->grid.sobol.first_point += (uint32_t)corner.path;
    plan->generator_table.cells = (const uint32_t *)plan->generator_table.cells + corner.point;
    return path_step == 1;
}

static randgrid_status load_kernels(const rg_gpu_order *order) {
    const rg_plan *plan = order->plan;
    for (int variant = 0; variant < 4; variant++) {
        rg_sobol_launch launch = {.mapping = plan->mapping,
                                  .is_by_vectors = variant & 1,
                                  .table_room = variant & 2 ? order->gpu.shared_bytes : 0};
        RG_CUDA(rg_sobol_launch_kernel(&launch, 0, NULL));
    }
    return RG_CUDA_STATUS(
        rg_sobol_launch_box(&(rg_box_launch){.mapping = plan->mapping}, source_of(plan), NULL));
}

const rg_gpu_family rg_sobol_gpu = {
    .fill = fill, .load_kernels = load_kernels, .fill_lines = fill_lines, .narrow = narrow};
