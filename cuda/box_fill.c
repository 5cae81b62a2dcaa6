// Chooses how to fill a box. A box of a few long runs takes the family's ordinary fill for each
// run. So does a box that is a dataset in itself, such as one step of many paths. Any other box
// takes the family's kernel for lines, if it has one. Failing that, a slab of consecutive stored
// values is made in temporary memory, and the box is copied out of it.
#include "cuda/family.h"

enum {
    SHORTEST_RUN = 1 << 22, // A run of this length is worth a launch of its own.
    LARGEST_SLAB = 1 << 24,
};

const rg_gpu_family *rg_gpu_family_of(const rg_plan *plan) {
#define FAMILY(family) &rg_##family##_gpu,
    static const rg_gpu_family *const families[] = {RG_FAMILIES(FAMILY)};
    return families[plan->generator->family];
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the logarithm of the measure
randgrid_status rg_gpu_in_parts(const rg_gpu_order *order, const rg_box *box,
                                uint64_t (*measure)(const rg_plan *, const rg_box *),
                                uint64_t limit, rg_box_filler *fill) {
    if (measure(order->plan, box) <= limit)
        return fill(order, box);
    int axis = 0;
    while (axis < box->axes && box->axis[axis].count == 1)
        axis++;
    const uint64_t count = axis < box->axes ? box->axis[axis].count : box->line.count;
    for (uint64_t half = 0; half < 2; half++) {
        const rg_box part = rg_box_part(box, axis, rg_even_part(count, half, 2));
        RG_TRY(rg_gpu_in_parts(order, &part, measure, limit, fill));
    }
    return RANDGRID_OK;
}

static randgrid_status fill_run(const rg_gpu_order *order, rg_run range, void *values) {
    rg_gpu_order part = *order;
    part.range = range;
    part.values = values;
    bool is_queued;
    RG_TRY(rg_gpu_try_rows(&part, &is_queued));
    return is_queued ? RANDGRID_OK : rg_gpu_family_of(order->plan)->fill(&part);
}

// A box that has the same run of points from each of some evenly spaced paths, end to end in its
// array, is the whole dataset of another plan. This makes that plan, if there is one.
static bool narrow_to(const rg_plan *plan, const rg_box *lines, rg_plan *narrowed) {
    const rg_gpu_family *family = rg_gpu_family_of(plan);
    const rg_box_axis across = lines->axis[0];
    if (!family->narrow || lines->axes != 1 || lines->line.stride != 1 ||
        across.stride != lines->line.count)
        return false;
    const rg_place step = rg_place_of(&plan->layout, across.step);
    *narrowed = *plan;
    narrowed->layout = (rg_layout){across.count, 1, lines->line.count, plan->layout.value_bytes};
    return step.point == 0 &&
           family->narrow(narrowed, rg_place_of(&plan->layout, lines->first), step.path);
}

static randgrid_status fill_runs(const rg_gpu_order *order, const rg_box *runs) {
    rg_box_walk walk = rg_box_first_line(runs);
    do
        RG_TRY(fill_run(order, (rg_run){walk.index, runs->line.count},
                        (char *)order->values + walk.offset * order->plan->layout.value_bytes));
    while (rg_box_next_line(runs, &walk) >= 0);
    return RANDGRID_OK;
}

static randgrid_status fill_from_slab(const rg_gpu_order *order, const rg_box *runs) {
    const size_t bytes = order->plan->layout.value_bytes;
    void *slab;
    RG_CUDA(cudaMallocAsync(&slab, rg_box_span(runs) * bytes, order->stream));
    randgrid_status status = fill_run(order, (rg_run){runs->first, rg_box_span(runs)}, slab);
    rg_box_launch launch = rg_box_launch_of(order, runs, 1);
    if (status == RANDGRID_OK)
        status = RG_CUDA_STATUS(rg_launch_box_copy(&launch, bytes, slab, order->stream));
    return rg_free_after(status, slab, order->stream);
}

static uint64_t span_of(const rg_plan *plan, const rg_box *box) {
    (void)plan;
    return rg_box_span(box);
}

static uint64_t size_of(const rg_plan *plan, const rg_box *box) {
    (void)plan;
    return rg_box_size(box);
}

randgrid_status rg_gpu_fill_plain_box(const rg_gpu_order *order, const rg_box *box) {
    const rg_box runs = rg_box_in_runs(box);
    if (runs.axes == 0 || runs.line.count >= SHORTEST_RUN)
        return fill_runs(order, &runs);
    rg_box_filler *fill_lines = rg_gpu_family_of(order->plan)->fill_lines;
    if (!fill_lines)
        return rg_gpu_in_parts(order, &runs, span_of, LARGEST_SLAB, fill_from_slab);
    const rg_box lines = rg_box_along_paths(box, &order->plan->layout);
    rg_plan narrowed;
    if (!narrow_to(order->plan, &lines, &narrowed))
        return rg_gpu_in_parts(order, &lines, size_of, RG_LARGEST_BOX, fill_lines);
    rg_gpu_order whole = *order;
    whole.plan = &narrowed;
    return fill_run(&whole, (rg_run){0, rg_box_size(box)},
                    (char *)order->values + box->offset * narrowed.layout.value_bytes);
}

enum { THREADS_PER_MULTIPROCESSOR = 512 };
_Static_assert((int)RG_LAUNCHED_AXES > (int)RG_BOX_AXES, "a line's pieces are one more");

static rg_launched_axis launched(const rg_layout *layout, rg_box_axis axis) {
    const rg_place step = rg_place_of(layout, axis.step);
    return (rg_launched_axis){rg_divisor_of((uint32_t)axis.count), step.path, step.point, axis.step,
                              axis.stride};
}

uint32_t rg_piece_for(const rg_gpu_order *order, const rg_box *box, uint32_t shortest,
                      uint32_t longest) {
    const uint64_t each =
        rg_box_size(box) / order->gpu.multiprocessors / THREADS_PER_MULTIPROCESSOR;
    uint32_t piece = shortest;
    while (piece < longest && piece < rg_min_u64(each, box->line.count))
        piece *= 2;
    return piece;
}

rg_box_launch rg_box_launch_of(const rg_gpu_order *order, const rg_box *box, uint32_t piece) {
    const rg_layout *layout = &order->plan->layout;
    const rg_place corner = rg_place_of(layout, box->first);
    const rg_box_axis line = box->line;
    const uint64_t pieces = rg_divide_up(line.count, piece);
    rg_box_launch launch = {
        .mapping = order->plan->mapping,
        .corner = (char *)order->values + box->offset * layout->value_bytes,
        .path = corner.path,
        .point = corner.point,
        .length = line.count,
        .stride = line.stride,
        .piece = piece,
        .threads = (uint32_t)(rg_box_size(box) / line.count * pieces),
        .axes = 1,
        .axis = {launched(layout, (rg_box_axis){pieces, piece * line.step, piece * line.stride})}};
    for (int k = box->axes - 1; k >= 0; k--)
        launch.axis[launch.axes++] = launched(layout, box->axis[k]);
    if (order->ids) {
        launch.ids = order->ids;
        launch.paths = layout->nb * layout->nt;
        launch.axis[1].paths = 1;
    }
    return launch;
}
