#include "cpu/cursor.h"

#include "base/float_mode.h"

static randgrid_status fill_by_stage(rg_cursor *cursor, const rg_box *box, void *array) {
    if (!cursor->stager)
        cursor->stager = rg_stager_open(cursor->plain.plan, cursor->plain.kernels);
    return cursor->stager ? rg_stager_fill(cursor->stager, box, array) : RG_NO_MEMORY();
}

static randgrid_status fill_run_by_stage(rg_cursor *cursor, rg_run range, char *values) {
    const rg_layout *layout = &cursor->plain.plan->layout;
    for (uint64_t done = 0; done < range.count;) {
        const rg_box box =
            rg_first_rows_of_run(layout, (rg_run){range.first + done, range.count - done});
        RG_TRY(fill_by_stage(cursor, &box, values + done * layout->value_bytes));
        done += rg_box_size(&box);
    }
    return RANDGRID_OK;
}

static randgrid_status fill_box_by_stage(rg_cursor *cursor, const rg_box *box, char *array) {
    const rg_box runs = rg_box_in_runs(box);
    if (!rg_has_long_runs(&runs))
        return fill_by_stage(cursor, box, array);
    rg_box_walk walk = rg_box_first_line(&runs);
    do
        RG_TRY(fill_run_by_stage(cursor, (rg_run){walk.index, runs.line.count},
                                 array + walk.offset * cursor->plain.plan->layout.value_bytes));
    while (rg_box_next_line(&runs, &walk) >= 0);
    return RANDGRID_OK;
}

randgrid_status rg_cursor_fill(rg_cursor *cursor, rg_run range, void *values) {
    const rg_float_mode saved = rg_float_mode_enter();
    const randgrid_status status = cursor->plain.plan->stage.factors
                                       ? fill_run_by_stage(cursor, range, values)
                                       : rg_plain_fill(&cursor->plain, range, values);
    rg_float_mode_leave(saved);
    return status;
}

randgrid_status rg_cursor_fill_box(rg_cursor *cursor, const rg_box *box, void *array) {
    if (box->line.count == 0)
        return RANDGRID_OK;
    const rg_float_mode saved = rg_float_mode_enter();
    const randgrid_status status = cursor->plain.plan->stage.factors
                                       ? fill_box_by_stage(cursor, box, array)
                                       : rg_plain_fill_box(&cursor->plain, box, array);
    rg_float_mode_leave(saved);
    return status;
}

void rg_cursor_close(rg_cursor *cursor) {
    rg_plain_cursor_close(&cursor->plain);
    rg_stager_close(cursor->stager);
    *cursor = rg_cursor_of(cursor->plain.plan, cursor->plain.kernels);
}

randgrid_status rg_cpu_fill(const rg_plan *plan, const rg_kernels *kernels, rg_run range,
                            void *values) {
    rg_cursor cursor = rg_cursor_of(plan, kernels);
    const randgrid_status status = rg_cursor_fill(&cursor, range, values);
    rg_cursor_close(&cursor);
    return status;
}
