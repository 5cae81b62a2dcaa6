#include "base/box.h"

#include <inttypes.h>
#include <string.h>

static randgrid_status check_fit(const char *whose, int axis, uint64_t start, uint64_t count,
                                 uint64_t length) {
    if (start <= length && count <= length - start)
        return RANDGRID_OK;
    return RG_REFUSAL("on axis %d of the box, in C order, %" PRIu64 " values from %" PRIu64
                      " go past the %s's %" PRIu64,
                      axis, count, start, whose, length);
}

randgrid_status rg_box_of(const rg_axes *axes, const randgrid_box *given, rg_box *box) {
    static const uint64_t zeros[RANDGRID_MOST_AXES];
    if (!given)
        return RG_REFUSAL("the box is NULL");
    if (given->axes != (uint64_t)axes->count)
        return RG_REFUSAL("the box has %" PRIu64 " axes, and the recipe %d", given->axes,
                          axes->count);
    const bool is_tight = memcmp(given->array_shape, zeros, given->axes * sizeof *zeros) == 0;
    const uint64_t *array_shape = is_tight ? given->count : given->array_shape;
    rg_box_axis all[RANDGRID_MOST_AXES];
    *box = (rg_box){.line = {1, 1, 1}};
    uint64_t stride = 1;
    for (int k = axes->count - 1; k >= 0; k--) {
        RG_TRY(check_fit("dataset", k, given->start[k], given->count[k], axes->lengths[k]));
        RG_TRY(check_fit("array", k, given->array_start[k], given->count[k], array_shape[k]));
        if (stride > 0 && array_shape[k] > RG_MAX_VALUES / stride)
            return RG_REFUSAL("the box's array has more than 2^60 values");
        all[k] = (rg_box_axis){given->count[k], rg_axis_step(axes, k), stride};
        box->first += given->start[k] * all[k].step;
        box->offset += given->array_start[k] * stride;
        stride *= array_shape[k];
    }
    for (int k = 0; k < axes->count; k++)
        if (all[k].count == 0)
            box->line.count = 0;
        else if (all[k].count > 1)
            box->axis[box->axes++] = all[k];
    return RANDGRID_OK;
}

uint64_t rg_box_size(const rg_box *box) {
    uint64_t size = box->line.count;
    for (int k = 0; k < box->axes; k++)
        size *= box->axis[k].count;
    return size;
}

// Makes the box's line as long as it can. An axis is merged into the line if its values continue
// the line, both in the dataset and in the array, and if its step is below `period`.
static rg_box lengthened(rg_box box, uint64_t period) {
    rg_box_axis *line = &box.line;
    for (int k = box.axes - 1; k >= 0; k--) {
        const rg_box_axis axis = box.axis[k];
        if (axis.step != line->count * line->step || axis.step >= period ||
            (line->stride && axis.stride != line->count * line->stride))
            continue;
        line->stride = axis.stride / line->count;
        line->count *= axis.count;
        box.axes--;
        memmove(&box.axis[k], &box.axis[k + 1], (size_t)(box.axes - k) * sizeof axis);
    }
    line->stride += !line->stride;
    return box;
}

rg_box rg_box_in_runs(const rg_box *box) { return lengthened(*box, UINT64_MAX); }

rg_box rg_box_along_paths(const rg_box *box, const rg_layout *layout) {
    rg_box points = *box;
    // A stride of 0 stands for any stride.
    points.line = (rg_box_axis){.count = 1, .step = layout->nt};
    return lengthened(points, layout->nt * layout->np);
}

rg_box rg_box_part(const rg_box *box, int axis, rg_run kept) {
    rg_box part = *box;
    rg_box_axis *cut = axis == box->axes ? &part.line : &part.axis[axis];
    part.first += kept.first * cut->step;
    part.offset += kept.first * cut->stride;
    cut->count = kept.count;
    return part;
}

int rg_box_cut_lines(const rg_box *box, uint64_t most, rg_box parts[2]) {
    const rg_box_axis line = box->line;
    const uint64_t pieces = rg_divide_up(line.count, most);
    // Pieces of equal length are chosen if there are any, which spares a second pass over the box.
    const uint64_t length = line.count % pieces == 0 ? line.count / pieces : most;
    const uint64_t rest = line.count % length;
    parts[0] = rg_box_part(box, box->axes, (rg_run){0, length});
    parts[0].axis[parts[0].axes++] =
        (rg_box_axis){line.count / length, length * line.step, length * line.stride};
    parts[1] = rg_box_part(box, box->axes, (rg_run){line.count - rest, rest});
    parts[0].axes -= line.count / length == 1;
    return rest > 0 ? 2 : 1;
}

uint64_t rg_box_span(const rg_box *box) {
    uint64_t span = (box->line.count - 1) * box->line.step + 1;
    for (int k = 0; k < box->axes; k++)
        span += (box->axis[k].count - 1) * box->axis[k].step;
    return span;
}

randgrid_box rg_first_box_of_run(const rg_axes *axes, rg_run run) {
    randgrid_box box = {.axes = (uint64_t)axes->count};
    uint64_t size = 1;
    bool grows = true;
    for (int k = axes->count - 1; k >= 0; k--) {
        const uint64_t length = axes->lengths[k];
        box.start[k] = run.first % length;
        run.first /= length;
        box.count[k] = grows ? rg_min_u64(length - box.start[k], run.count / size) : 1;
        grows = grows && box.count[k] == length;
        size *= box.count[k];
    }
    return box;
}

rg_box rg_first_rows_of_run(const rg_layout *layout, rg_run run) {
    const rg_axes axes = {3, {layout->nb, layout->np, layout->nt}};
    const randgrid_box first = rg_first_box_of_run(&axes, run);
    rg_box box;
    (void)rg_box_of(&axes, &first, &box);
    return box;
}

void rg_box_part_paths(const rg_box *box, const rg_layout *layout, rg_box *paths, rg_box *points) {
    const uint64_t point = rg_place_of(layout, box->first).point;
    *paths = (rg_box){box->first - point * layout->nt, box->offset, .line = {1, 1, 1}};
    *points = (rg_box){.first = point, .line = {.count = 1, .step = 1}};
    for (int k = 0; k < box->axes; k++) {
        const rg_box_axis axis = box->axis[k];
        const rg_place step = rg_place_of(layout, axis.step);
        if (axis.count == 1)
            continue;
        if (step.point > 0)
            points->axis[points->axes++] = (rg_box_axis){axis.count, step.point, axis.stride};
        else
            paths->axis[paths->axes++] = axis;
    }
    *points = lengthened(*points, UINT64_MAX);
}
