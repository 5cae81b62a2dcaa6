// Fills what NumPy's indexing selects: the same box, with steps, from each of some corners.
#include <stdlib.h>

#include "base/cgroup.h"
#include "cpu/cursor.h"
#include "cuda/gpu.h"
#include "io/file/space.h"
#include "python/binding.h"
#include "recipe/shape.h"

// Python has checked it against the shape. Corners and steps count stored values.
typedef struct {
    uint64_t axes;
    uint64_t counts[RANDGRID_MOST_AXES], steps[RANDGRID_MOST_AXES];
    uint64_t first;
    const uint64_t *corners; // each is added to `first`; NULL for one at 0
} py_selection;

static rg_axes axes_of(const py_selection *selection) {
    rg_axes axes = {1, {1}};
    for (int k = 0; k < (int)selection->axes; k++) {
        axes.lengths[k] = selection->counts[k];
        axes.count = k + 1;
    }
    return axes;
}

// The largest box at the start of some of one corner's values.
static rg_box first_box(const py_selection *selection, uint64_t corner, rg_run run) {
    const rg_axes axes = axes_of(selection);
    const randgrid_box part = rg_first_box_of_run(&axes, run);
    rg_box box = {.first = selection->first + corner, .line = {1, 1, 1}};
    for (int k = 0; k < axes.count; k++) {
        box.first += part.start[k] * selection->steps[k];
        if (part.count[k] > 1)
            box.axis[box.axes++] =
                (rg_box_axis){part.count[k], selection->steps[k], rg_axis_step(&axes, k)};
    }
    return box;
}

static uint64_t size_of(const py_selection *selection) {
    const rg_axes axes = axes_of(selection);
    return axes.lengths[0] * rg_axis_step(&axes, 0);
}

RANDGRID_API randgrid_status randgrid_py_cursor_open(const py_array *array, rg_cursor **cursor) {
    const rg_kernels *kernels;
    RG_TRY(rg_kernels_choose(&kernels));
    *cursor = malloc(sizeof **cursor);
    if (!*cursor)
        return RG_NO_MEMORY();
    **cursor = rg_cursor_of(&array->plan, kernels);
    return RANDGRID_OK;
}

RANDGRID_API void randgrid_py_cursor_close(rg_cursor *cursor) {
    rg_cursor_close(cursor);
    free(cursor);
}

// Values `first` to `end` of the selection, in C order, go to the start of `values`.
RANDGRID_API randgrid_status randgrid_py_fill(rg_cursor *cursor, const py_selection *selection,
                                              uint64_t first, uint64_t end, char *values) {
    const uint64_t size = size_of(selection);
    for (uint64_t next = first; next < end;) {
        const rg_box box =
            first_box(selection, selection->corners ? selection->corners[next / size] : 0,
                      (rg_run){next % size, rg_min_u64(end - next, size - next % size)});
        RG_TRY(rg_cursor_fill_box(
            cursor, &box, values + (next - first) * cursor->plain.plan->layout.value_bytes));
        next += rg_box_size(&box);
    }
    return RANDGRID_OK;
}

// All of a selection that has one corner.
RANDGRID_API randgrid_status randgrid_py_fill_device(const py_array *array,
                                                     const py_selection *selection, void *values,
                                                     int device, void *stream) {
    const rg_box box = first_box(selection, 0, (rg_run){0, size_of(selection)});
    const rg_gpu_context callers = rg_gpu_save_context();
    rg_gpu_make_current(device);
    const randgrid_status status = rg_gpu_fill(&array->plan, &box, values, stream);
    rg_gpu_restore_context(callers);
    return status;
}

RANDGRID_API void randgrid_py_first_box(const py_array *array, uint64_t first, uint64_t count,
                                        uint64_t starts[RANDGRID_MOST_AXES],
                                        uint64_t counts[RANDGRID_MOST_AXES]) {
    const rg_axes axes = rg_recipe_axes(&array->recipe);
    const randgrid_box box = rg_first_box_of_run(&axes, (rg_run){first, count});
    for (int k = 0; k < axes.count; k++) {
        starts[k] = box.start[k];
        counts[k] = box.count[k];
    }
}

// These two check that there is room for the values, in memory or in a file.
RANDGRID_API void randgrid_py_memory_limit(double *bytes) {
    *bytes = rg_cgroup_memory_bytes().amount;
}

RANDGRID_API randgrid_status randgrid_py_reserve(int descriptor, const char *name, uint64_t bytes) {
    return rg_space_reserve_more(&(rg_file){descriptor, name}, bytes);
}
