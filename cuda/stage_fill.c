// The stage is the bridge and the correlation. In a long fill of short paths, the kernel for rows
// applies it as it goes. Otherwise it is a second pass over standard normals. If whole paths lie
// end to end in the caller's array, it works in place there. Any other box goes through temporary
// memory from the stream's pool. The normals of the box's paths are made there and turned into
// values, and the box is copied out of those.
#include "cuda/family.h"
#include "cuda/stage_kernels.h"

enum { LONGEST_LAUNCH = 1 << 30, LARGEST_SLAB = 1 << 24 };

// Returns the fewest values that the stage can work on: a whole path with a bridge, and otherwise
// one step.
static uint64_t unit_of(const rg_stage *stage) {
    return (stage->has_bridge ? stage->steps : 1) * stage->factors;
}

static uint32_t level_of(const rg_plan *plan) {
    const rg_stage *stage = &plan->stage;
    uint32_t level = 0;
    while (stage->has_bridge && rg_divide_up(stage->steps, 1U << level) * stage->factors >=
                                    RG_STAGE_BYTES / plan->layout.value_bytes)
        level++;
    return level;
}

static randgrid_status launch_stage(const rg_gpu_order *order, const rg_stage *stage,
                                    const void *normals, void *values, uint64_t count) {
    const rg_plan *plan = order->plan;
    const uint32_t unit = (uint32_t)unit_of(&plan->stage);
    const uint32_t level = level_of(plan);
    const uint64_t fitting = RG_STAGE_BYTES / plan->layout.value_bytes / (unit | 1);
    const uint64_t part_paths = level > 0                ? 1
                                : plan->stage.has_bridge ? rg_min_u64(fitting, RG_STAGE_THREADS)
                                                         : fitting;
    rg_stage_launch launch = {*stage,
                              normals,
                              values,
                              count / unit,
                              unit,
                              level,
                              unit | 1,
                              rg_divisor_of((uint32_t)part_paths),
                              rg_divisor_of(unit),
                              rg_divisor_of(plan->stage.factors)};
    return RG_CUDA_STATUS(rg_stage_launch_kernel(
        &launch, plan->layout.value_bytes == sizeof(float),
        (unsigned)(rg_divide_up(launch.paths, part_paths) << level), order->stream));
}

// `normals` and `values` are the same array unless there is a bridge.
static randgrid_status run_stage(const rg_gpu_order *order, const void *normals, void *values,
                                 uint64_t count) {
    const rg_stage *stage = &order->plan->stage;
    if (!stage->has_correlation || stage->factors <= RG_FEW_FACTORS)
        return launch_stage(order, stage, normals, values, count);
    // Multiplying by 1 and adding -0 leaves every number as it is.
    rg_stage bridge = *stage;
    bridge.has_correlation = false;
    bridge.scaling = (rg_scaling){.scale = 1, .shift = -0.0, .scalef = 1, .shiftf = -0.0f};
    if (stage->has_bridge)
        RG_TRY(launch_stage(order, &bridge, normals, values, count));
    return RG_CUDA_STATUS(
        rg_launch_product(*stage, order->plan->layout.value_bytes == sizeof(float), values,
                          (uint32_t)(count / stage->factors), order->stream));
}

static randgrid_status draw_normals(const rg_gpu_order *order, const rg_box *box, void *array) {
    const rg_plan before = rg_plan_before_stage(order->plan);
    rg_gpu_order drawing = *order;
    drawing.plan = &before;
    drawing.values = array;
    return rg_gpu_fill_plain_box(&drawing, box);
}

// Returns the points of the whole units that contain the given points.
static rg_run units_around(const rg_stage *stage, const rg_box *points) {
    const uint64_t first = points->first - points->first % unit_of(stage);
    return (rg_run){first,
                    rg_round_up(points->first + rg_box_span(points), unit_of(stage)) - first};
}

static uint64_t slab_size(const rg_plan *plan, const rg_box *box) {
    rg_box paths;
    rg_box points;
    rg_box_part_paths(box, &plan->layout, &paths, &points);
    return rg_box_size(&paths) * units_around(&plan->stage, &points).count;
}

static randgrid_status fill_through(const rg_gpu_order *order, const rg_box *box, char *normals,
                                    char *values) {
    const rg_layout *layout = &order->plan->layout;
    rg_box drawn;
    rg_box copied;
    rg_box_part_paths(box, layout, &drawn, &copied);
    const rg_run units = units_around(&order->plan->stage, &copied);
    const uint64_t corner = copied.first - units.first;
    // The box that is copied out must step through the slab with the strides by which the normals
    // were put in.
    memmove(copied.axis + drawn.axes, copied.axis, (size_t)copied.axes * sizeof *copied.axis);
    copied.axes += drawn.axes;
    copied.offset = drawn.offset;
    uint64_t size = units.count;
    for (int k = drawn.axes - 1; k >= 0; size *= drawn.axis[k--].count) {
        copied.axis[k] = (rg_box_axis){drawn.axis[k].count, size, drawn.axis[k].stride};
        drawn.axis[k].stride = size;
    }
    drawn.first += units.first * layout->nt;
    drawn.offset = 0;
    if (units.count > 1)
        drawn.axis[drawn.axes++] = (rg_box_axis){units.count, layout->nt, 1};
    RG_TRY(draw_normals(order, &drawn, normals));
    RG_TRY(run_stage(order, normals, values, size));
    rg_box_launch launch = rg_box_launch_of(order, &copied, 1);
    return RG_CUDA_STATUS(rg_launch_box_copy(&launch, layout->value_bytes,
                                             values + corner * layout->value_bytes, order->stream));
}

static randgrid_status fill_by_slab(const rg_gpu_order *order, const rg_box *box) {
    const size_t bytes = slab_size(order->plan, box) * order->plan->layout.value_bytes;
    const size_t second = level_of(order->plan) > 0 ? bytes : 0;
    char *slab;
    RG_CUDA(cudaMallocAsync((void **)&slab, bytes + second, order->stream));
    return rg_free_after(fill_through(order, box, slab, slab + second), slab, order->stream);
}

// A slab holds at least one whole unit, however large that is.
static randgrid_status fill_by_slabs(const rg_gpu_order *order, const rg_box *box) {
    const uint64_t limit = rg_max_u64(LARGEST_SLAB, unit_of(&order->plan->stage));
    return rg_gpu_in_parts(order, box, slab_size, limit, fill_by_slab);
}

static randgrid_status fill_run(const rg_gpu_order *order, rg_run range, uint64_t offset) {
    const rg_layout *layout = &order->plan->layout;
    rg_gpu_order in_one_pass = *order;
    in_one_pass.range = range;
    in_one_pass.values = (char *)order->values + offset * layout->value_bytes;
    bool is_queued;
    RG_TRY(rg_gpu_try_rows(&in_one_pass, &is_queued));
    if (is_queued)
        return RANDGRID_OK;
    const uint64_t unit = unit_of(&order->plan->stage);
    const bool can_stay = layout->nt == 1 && level_of(order->plan) == 0;
    for (uint64_t done = 0; done < range.count;) {
        rg_run next = {range.first + done, rg_min_u64(range.count - done, LONGEST_LAUNCH)};
        if (can_stay && next.first % unit == 0 && next.count >= unit) {
            char *values = (char *)order->values + (offset + done) * layout->value_bytes;
            next.count -= next.count % unit;
            const rg_box whole = rg_box_of_run(next);
            RG_TRY(draw_normals(order, &whole, values));
            RG_TRY(run_stage(order, values, values, next.count));
            done += next.count;
            continue;
        }
        next.count = can_stay ? rg_min_u64(next.count, unit - next.first % unit) : next.count;
        rg_box box = rg_first_rows_of_run(layout, next);
        box.offset = offset + done;
        RG_TRY(fill_by_slabs(order, &box));
        done += rg_box_size(&box);
    }
    return RANDGRID_OK;
}

randgrid_status rg_gpu_fill_by_stage(const rg_gpu_order *order, const rg_box *box) {
    const rg_box runs = rg_box_in_runs(box);
    return runs.axes == 0 ? fill_run(order, (rg_run){runs.first, runs.line.count}, runs.offset)
                          : fill_by_slabs(order, box);
}

randgrid_status rg_gpu_load_shared_kernels(const rg_plan *plan) {
    const size_t bytes = plan->layout.value_bytes;
    RG_CUDA(rg_launch_box_copy(&(rg_box_launch){.threads = 0}, bytes, NULL, NULL));
    if (plan->stage.factors == 0)
        return RANDGRID_OK;
    RG_CUDA(rg_launch_product(plan->stage, bytes == sizeof(float), NULL, 0, NULL));
    rg_stage_launch launch = {.factors = rg_divisor_of(plan->stage.factors)};
    return RG_CUDA_STATUS(rg_stage_launch_kernel(&launch, bytes == sizeof(float), 0, NULL));
}
