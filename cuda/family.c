#include "cuda/family.h"

enum { THREADS_PER_MULTIPROCESSOR = 512 };
_Static_assert((int)RG_LAUNCHED_AXES > (int)RG_BOX_AXES, "a line's pieces are one more");

static rg_launched_axis launched(const rg_layout *layout, rg_box_axis axis) {
    const rg_place step = rg_place_of(layout, axis.step);
    return (rg_launched_axis){rg_divisor_of((uint32_t)axis.count), step.path, step.point, axis.step,
                              axis.stride};
}

uint32_t rg_piece_for(const rg_gpu_order *order, const rg_box *box, uint32_t shortest,
                      uint32_t longest) {
    const uint64_t each = rg_box_size(box) / order->multiprocessors / THREADS_PER_MULTIPROCESSOR;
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
    return launch;
}
