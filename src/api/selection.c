// The fills of <randgrid/bindings.h>. A selection is checked against the dataset's axes, and is
// then filled as a series of boxes with steps.
#include <randgrid/bindings.h>

#include "api/handles.h"
#include "cpu/listed_paths.h"
#include "cuda/gpu.h"

// A selection from one corner, in terms of stored values. Axes on which it takes one index are
// left out, though at least one axis always remains.
typedef struct {
    rg_axes counts;
    uint64_t steps[RANDGRID_MOST_AXES];
    uint64_t first, size;
} strided_box;

// Checks that the selection stays inside the dataset when it is taken from `corner`.
static randgrid_status check_corner(const rg_axes *axes, const randgrid_selection *selection,
                                    uint64_t corner) {
    for (int axis = axes->count - 1; axis >= 0; axis--) {
        const uint64_t length = axes->lengths[axis];
        const uint64_t index = axis > 0 ? corner % length : corner;
        corner /= length;
        const rg_u128 last = (rg_u128)(selection->count[axis] - 1) * selection->step[axis] +
                             selection->start[axis] + index;
        if (last >= length || (selection->count[axis] > 1 && selection->step[axis] == 0))
            return RG_REFUSAL("on axis %d the selection has a step of 0, or goes past the length "
                              "of %" PRIu64,
                              axis, length);
    }
    return RANDGRID_OK;
}

static randgrid_status box_of_selection(const rg_axes *axes, const randgrid_selection *selection,
                                        strided_box *box) {
    *box = (strided_box){.counts = {1, {1}}};
    for (int axis = 0; axis < axes->count; axis++)
        if (selection->count[axis] == 0)
            return RANDGRID_OK;
    RG_TRY(check_corner(axes, selection, 0));
    box->size = 1;
    for (int axis = 0, kept = 0; axis < axes->count; axis++) {
        const uint64_t axis_step = rg_axis_step(axes, axis);
        box->first += selection->start[axis] * axis_step;
        box->size *= selection->count[axis];
        if (selection->count[axis] == 1)
            continue;
        box->counts.lengths[kept] = selection->count[axis];
        box->steps[kept] = selection->step[axis] * axis_step;
        box->counts.count = ++kept;
    }
    return RANDGRID_OK;
}

// Returns the largest box with which a run of one corner's values starts.
static rg_box first_box(const strided_box *whole, uint64_t corner, rg_run run) {
    const randgrid_box part = rg_first_box_of_run(&whole->counts, run);
    rg_box box = {.first = whole->first + corner, .line = {1, 1, 1}};
    for (int k = 0; k < whole->counts.count; k++) {
        box.first += part.start[k] * whole->steps[k];
        if (part.count[k] > 1)
            box.axis[box.axes++] =
                (rg_box_axis){part.count[k], whole->steps[k], rg_axis_step(&whole->counts, k)};
    }
    return box;
}

// Whether the selection takes consecutive points of one path from any corner on the first axis.
static bool is_row_of_path(const rg_plan *plan, const randgrid_selection *selection,
                           const strided_box *whole) {
    bool is_row = plan->layout.nt == 1 && plan->axes.lengths[0] == plan->layout.nb &&
                  selection->start[0] == 0 && selection->count[0] == 1;
    for (int k = 0; whole->size > 1 && k < whole->counts.count; k++)
        is_row &= whole->steps[k] == rg_axis_step(&whole->counts, k);
    return is_row;
}

enum { LISTED_AT_ONCE = 192 };

// Lists the paths that some corners are the starts of, up to the first corner that is no such
// start. Returns how many it has listed.
static size_t list_paths(const rg_layout *layout, const uint64_t *corners, uint64_t count,
                         uint64_t ids[LISTED_AT_ONCE]) {
    size_t listed = 0;
    for (; listed < rg_min_u64(count, LISTED_AT_ONCE); listed++) {
        ids[listed] = corners[listed] / layout->np;
        if (corners[listed] % layout->np != 0 || ids[listed] >= layout->nb)
            break;
    }
    return listed;
}

static randgrid_status fill_selection(randgrid_cursor *cursor, const randgrid_selection *selection,
                                      const strided_box *whole, rg_run range, char *values) {
    const rg_layout *layout = &cursor->plan.layout;
    const bool has_rows = selection->corners && is_row_of_path(&cursor->plan, selection, whole);
    for (uint64_t done = 0; done < range.count;) {
        const uint64_t next = range.first + done;
        const uint64_t within = next % whole->size;
        uint64_t ids[LISTED_AT_ONCE];
        rg_path_list list = {ids, 0, {whole->first, whole->size}};
        if (has_rows && within == 0)
            list.count = list_paths(layout, selection->corners + next / whole->size,
                                    (range.count - done) / whole->size, ids);
        if (list.count > 0) {
            RG_TRY(
                rg_cursor_fill_listed(&cursor->cursor, &list, values + done * layout->value_bytes));
            done += list.count * whole->size;
            continue;
        }
        const uint64_t corner = selection->corners ? selection->corners[next / whole->size] : 0;
        if (selection->corners)
            RG_TRY(check_corner(&cursor->plan.axes, selection, corner));
        const rg_box box = first_box(
            whole, corner, (rg_run){within, rg_min_u64(range.count - done, whole->size - within)});
        RG_TRY(rg_cursor_fill_box(&cursor->cursor, &box, values + done * layout->value_bytes));
        done += rg_box_size(&box);
    }
    return RANDGRID_OK;
}

randgrid_status randgrid_resolved_cursor_open(const randgrid_resolved *resolved,
                                              randgrid_cursor **cursor) {
    const rg_kernels *kernels;
    *cursor = NULL;
    RG_TRY(rg_kernels_choose(&kernels));
    randgrid_cursor *opened = malloc(sizeof *opened);
    if (!opened)
        return RG_NO_MEMORY();
    *opened = (randgrid_cursor){.plan = resolved->plan,
                                .cursor = rg_cursor_of(&opened->plan, kernels),
                                .type = resolved->recipe.type};
    *cursor = opened;
    return RANDGRID_OK;
}

randgrid_status randgrid_cursor_fill_selection(randgrid_cursor *cursor,
                                               const randgrid_selection *selection, uint64_t first,
                                               uint64_t count, void *values) {
    strided_box whole;
    RG_TRY(box_of_selection(&cursor->plan.axes, selection, &whole));
    const rg_u128 total = (rg_u128)whole.size * (selection->corners ? selection->corner_count : 1);
    if ((rg_u128)first + count > total || count > UINT64_MAX - first)
        return RG_REFUSAL("%" PRIu64 " values from %" PRIu64 " go past the end of the selection",
                          count, first);
    RG_TRY(rg_check_pointer(&cursor->plan, count, values));
    if (whole.size == 0)
        return RANDGRID_OK;
    RG_TRY(rg_begin_using(cursor));
    return rg_end_using(cursor,
                        fill_selection(cursor, selection, &whole, (rg_run){first, count}, values));
}

randgrid_status randgrid_resolved_fill_device(const randgrid_resolved *resolved,
                                              const randgrid_selection *selection,
                                              void *device_values, int device, void *stream) {
    const rg_plan *plan = &resolved->plan;
    bool is_one_box = !selection->corners;
    for (int axis = 0; axis < plan->axes.count; axis++)
        is_one_box &= selection->count[axis] <= 1 || selection->step[axis] == 1;
    if (!is_one_box)
        return RG_REFUSAL("on a GPU a selection takes only steps of 1, and no corners");
    strided_box whole;
    RG_TRY(box_of_selection(&plan->axes, selection, &whole));
    RG_TRY(rg_check_pointer(plan, whole.size, device_values));
    if (whole.size == 0)
        return RANDGRID_OK;
    const rg_box box = first_box(&whole, 0, (rg_run){0, whole.size});
    const rg_gpu_context callers = rg_gpu_save_context();
    rg_gpu_make_current(device);
    const randgrid_status status = rg_gpu_fill(plan, &box, device_values, stream);
    rg_gpu_restore_context(callers);
    return status;
}

randgrid_status randgrid_resolved_fill_paths_device(const randgrid_resolved *resolved,
                                                    const uint64_t *device_ids, uint64_t id_count,
                                                    uint64_t first_point, uint64_t point_count,
                                                    void *device_values, int device, void *stream) {
    const rg_path_list list = {device_ids, id_count, {first_point, point_count}};
    RG_TRY(rg_check_list(&resolved->plan, &list, device_values));
    if (id_count == 0 || point_count == 0)
        return RANDGRID_OK;
    const rg_gpu_context callers = rg_gpu_save_context();
    rg_gpu_make_current(device);
    const randgrid_status status = rg_gpu_fill_paths(&resolved->plan, &list, device_values, stream);
    rg_gpu_restore_context(callers);
    return status;
}
