#include "cpu/cursor.h"

#include "base/float_mode.h"
#include "base/status.h"
#include "cpu/stage.h"

// Shorter runs would waste much of the window that a source makes for each.
enum { SHORTEST_RUN = 1 << 14 };

static const rg_cpu_family *family_of(const rg_plan *plan) {
#define FAMILY(family) &rg_##family##_cpu,
    static const rg_cpu_family *const families[] = {RG_FAMILIES(FAMILY)};
    return families[plan->generator->family];
}

static randgrid_status fill_by_stage(rg_cursor *cursor, const rg_box *box, void *array) {
    if (!cursor->stager)
        cursor->stager = rg_stager_open(cursor->plan, cursor->kernels);
    return cursor->stager ? rg_stager_fill(cursor->stager, box, array) : RG_NO_MEMORY();
}

static randgrid_status fill_run_by_stage(rg_cursor *cursor, rg_run range, char *values) {
    const rg_layout *layout = &cursor->plan->layout;
    for (uint64_t done = 0; done < range.count;) {
        const rg_box box =
            rg_first_rows_of_run(layout, (rg_run){range.first + done, range.count - done});
        RG_TRY(fill_by_stage(cursor, &box, values + done * layout->value_bytes));
        done += rg_box_size(&box);
    }
    return RANDGRID_OK;
}

static randgrid_status fill(rg_cursor *cursor, rg_run range, char *values) {
    const rg_plan *plan = cursor->plan;
    if (plan->stage.factors)
        return fill_run_by_stage(cursor, range, values);
    if (!cursor->source)
        cursor->source = family_of(plan)->open(plan, cursor->kernels);
    rg_source *source = cursor->source;
    if (!source)
        return RG_NO_MEMORY();
    const bool passes = source->pass && plan->mapping.transform.precision == RG_WORD;
    for (uint64_t index = range.first; index < rg_run_end(range);) {
        if (passes && index == rg_run_end(source->window)) {
            const size_t passed =
                source->pass(source, rg_run_end(range) - index, (uint32_t *)values);
            values += passed * sizeof(uint32_t);
            index += passed;
            if (passed > 0)
                continue;
        }
        if (index - source->window.first >= source->window.count)
            RG_TRY(source->move(source, index));
        const size_t within = index - source->window.first;
        const size_t count = rg_min_u64(rg_run_end(range), rg_run_end(source->window)) - index;
        source->kernels->transform(
            &plan->mapping, source->first + within,
            RG_IS_PAIR(plan->mapping.transform.precision) ? source->second + within : NULL, count,
            values);
        values += count * plan->layout.value_bytes;
        index += count;
    }
    return RANDGRID_OK;
}

randgrid_status rg_cursor_fill(rg_cursor *cursor, rg_run range, void *values) {
    const rg_float_mode saved = rg_float_mode_enter();
    const randgrid_status status = fill(cursor, range, values);
    rg_float_mode_leave(saved);
    return status;
}

static randgrid_status fill_runs(rg_cursor *cursor, const rg_box *runs, char *array) {
    rg_box_walk walk = rg_box_first_line(runs);
    do
        RG_TRY(fill(cursor, (rg_run){walk.index, runs->line.count},
                    array + walk.offset * cursor->plan->layout.value_bytes));
    while (rg_box_next_line(runs, &walk) >= 0);
    return RANDGRID_OK;
}

static randgrid_status fill_lines(rg_cursor *cursor, const rg_box *box, void *array) {
    if (cursor->plan->stage.factors)
        return fill_by_stage(cursor, box, array);
    if (!cursor->batch)
        cursor->batch = rg_source_memory(sizeof *cursor->batch);
    rg_line_batch *batch = cursor->batch;
    if (!batch)
        return RG_NO_MEMORY();
    batch->plan = cursor->plan;
    batch->kernels = cursor->kernels;
    batch->array = array;
    const rg_box lines = rg_box_along_paths(box, &cursor->plan->layout);
    rg_box parts[2];
    for (int k = rg_box_cut_lines(&lines, RG_LONGEST_LINE, parts); k-- > 0;) {
        batch->box = parts[k];
        family_of(cursor->plan)->draw_lines(batch);
    }
    return RANDGRID_OK;
}

randgrid_status rg_cursor_fill_box(rg_cursor *cursor, const rg_box *box, void *array) {
    if (box->line.count == 0)
        return RANDGRID_OK;
    const rg_box runs = rg_box_in_runs(box);
    const bool by_runs =
        runs.axes == 0 || runs.line.count >= SHORTEST_RUN || !family_of(cursor->plan)->draw_lines;
    const rg_float_mode saved = rg_float_mode_enter();
    const randgrid_status status =
        by_runs ? fill_runs(cursor, &runs, array) : fill_lines(cursor, box, array);
    rg_float_mode_leave(saved);
    return status;
}

void rg_cursor_close(rg_cursor *cursor) {
    free(cursor->source);
    free(cursor->batch);
    rg_stager_close(cursor->stager);
    *cursor = rg_cursor_of(cursor->plan, cursor->kernels);
}

randgrid_status rg_cpu_fill(const rg_plan *plan, const rg_kernels *kernels, rg_run range,
                            void *values) {
    rg_cursor cursor = rg_cursor_of(plan, kernels);
    const randgrid_status status = rg_cursor_fill(&cursor, range, values);
    rg_cursor_close(&cursor);
    return status;
}
