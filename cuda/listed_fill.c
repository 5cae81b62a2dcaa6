// Fills a row of values for each path in a list that is in device memory.
//
// The kernels for boxes read the list themselves. A twister has no such kernel, and a bridge or a
// correlation needs more than the row's own points. For those the list is copied to the host, and
// each row is filled as a box by itself.
#include <stdlib.h>

#include "cuda/family.h"

// A row is cut into parts of at most this many points, which leaves room for many rows in a launch.
enum { LONGEST_LINE = 1 << 20 };

static randgrid_status fill_by_kernel(const rg_gpu_order *order, const rg_path_list *list) {
    const rg_layout *layout = &order->plan->layout;
    for (uint64_t point = 0; point < list->points.count; point += LONGEST_LINE) {
        const uint64_t points = rg_min_u64(list->points.count - point, LONGEST_LINE);
        const uint64_t at_once = RG_LARGEST_BOX / points;
        for (uint64_t row = 0; row < list->count; row += at_once) {
            // The rows' axis has a step of 0, since the kernel adds each row's path itself.
            const rg_box box = {
                .first = (list->points.first + point) * layout->nt,
                .offset = row * list->points.count + point,
                .line = {points, layout->nt, 1},
                .axes = 1,
                .axis = {{rg_min_u64(list->count - row, at_once), 0, list->points.count}}};
            rg_gpu_order part = *order;
            part.ids = list->ids + row;
            RG_TRY(rg_gpu_family_of(order->plan)->fill_lines(&part, &box));
        }
    }
    return RANDGRID_OK;
}

static randgrid_status fill_each_row(const rg_gpu_order *order, const rg_path_list *list,
                                     uint64_t *ids) {
    const rg_layout *layout = &order->plan->layout;
    RG_CUDA(cudaMemcpyAsync(ids, list->ids, list->count * sizeof *ids, cudaMemcpyDeviceToHost,
                            order->stream));
    RG_CUDA(cudaStreamSynchronize(order->stream));
    for (uint64_t row = 0; row < list->count; row++) {
        if (ids[row] >= layout->nb * layout->nt)
            continue;
        const rg_box box =
            rg_box_of_points(layout, (rg_place){ids[row], list->points.first}, list->points.count);
        rg_gpu_order part = *order;
        part.values = (char *)order->values + row * list->points.count * layout->value_bytes;
        RG_TRY(rg_gpu_fill_any_box(&part, &box));
    }
    return RANDGRID_OK;
}

randgrid_status rg_gpu_fill_listed(const rg_gpu_order *order, const rg_path_list *list) {
    RG_TRY(rg_check_device_pointer(list->ids, "ids", order->stream));
    if (rg_gpu_family_of(order->plan)->fill_lines && !order->plan->stage.factors)
        return fill_by_kernel(order, list);
    RG_TRY(rg_refuse_waiting_in_capture(order->stream,
                                        "a list of paths of a twister, a bridge or a correlation"));
    uint64_t *ids = malloc(list->count * sizeof *ids);
    const randgrid_status status = ids ? fill_each_row(order, list, ids) : RG_NO_MEMORY();
    free(ids);
    return status;
}
