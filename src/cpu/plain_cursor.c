#include "cpu/plain_cursor.h"

// A box with runs shorter than this is filled by lines. Short runs would waste much of the window
// that a source makes for each.
enum { SHORTEST_RUN = 1 << 14 };

// With more points than this in each path, a line fills the vectors well enough by itself.
enum { LONGEST_COLUMN_LINE = 16 };

static const rg_cpu_family *family_of(const rg_plan *plan) {
#define FAMILY(family) &rg_##family##_cpu,
    static const rg_cpu_family *const families[] = {RG_FAMILIES(FAMILY)};
    return families[plan->generator->family];
}

// Whether each value has the same bits as its uniform, so that there is nothing to transform.
static bool values_are_uniforms(const rg_transform *transform) {
    return transform->precision == RG_WORD ||
           (transform->precision == RG_FLOAT64_PAIR && transform->kind == RANDGRID_UNIFORM &&
            transform->scaling.is_standard);
}

randgrid_status rg_plain_fill(rg_plain_cursor *cursor, rg_run range, char *values) {
    const rg_plan *plan = cursor->plan;
    if (!cursor->source)
        cursor->source = family_of(plan)->open(plan, cursor->kernels);
    rg_source *source = cursor->source;
    if (!source)
        return RG_NO_MEMORY();
    const bool passes = source->pass && values_are_uniforms(&plan->mapping.transform);
    const size_t words = RG_DRAWS_PER_VALUE(plan->mapping.transform.precision);
    for (uint64_t index = range.first; index < rg_run_end(range);) {
        if (passes && index == rg_run_end(source->window)) {
            const size_t passed =
                source->pass(source, rg_run_end(range) - index, (uint32_t *)values);
            values += passed * plan->layout.value_bytes;
            index += passed;
            if (passed > 0)
                continue;
        }
        if (index - source->window.first >= source->window.count)
            RG_TRY(source->move(source, index));
        const size_t within = index - source->window.first;
        const size_t count = rg_min_u64(rg_run_end(range), rg_run_end(source->window)) - index;
        source->kernels->transform(&plan->mapping, source->uniforms + within * words, count,
                                   values);
        values += count * plan->layout.value_bytes;
        index += count;
    }
    return RANDGRID_OK;
}

static randgrid_status fill_runs(rg_plain_cursor *cursor, const rg_box *runs, char *array) {
    rg_box_walk walk = rg_box_first_line(runs);
    do
        RG_TRY(rg_plain_fill(cursor, (rg_run){walk.index, runs->line.count},
                             array + walk.offset * cursor->plan->layout.value_bytes));
    while (rg_box_next_line(runs, &walk) >= 0);
    return RANDGRID_OK;
}

// Fills a box whose last axis goes across paths as a series of columns, if its lines are short and
// the family has a quicker way for those. Otherwise it does nothing, and returns false.
static bool fill_columns(rg_line_batch *batch, const rg_box *lines) {
    const rg_cpu_family *family = family_of(batch->plan);
    if (lines->axes == 0 || lines->line.count > LONGEST_COLUMN_LINE)
        return false;
    const rg_box_axis across = lines->axis[lines->axes - 1];
    const rg_place step = rg_place_of(&batch->plan->layout, across.step);
    if (step.point != 0 || !family->suits_column(batch->plan, across.count, step.path))
        return false;
    batch->box = *lines;
    batch->box.axes--;
    rg_box_walk walk = rg_box_first_line(&batch->box);
    do {
        const rg_column column = rg_column_of(batch, across, &walk);
        family->draw_column(batch, &column);
    } while (rg_box_next_line(&batch->box, &walk) >= 0);
    return true;
}

static randgrid_status fill_lines(rg_plain_cursor *cursor, const rg_box *box, void *array) {
    if (!cursor->batch)
        cursor->batch = rg_source_memory(sizeof *cursor->batch);
    rg_line_batch *batch = cursor->batch;
    if (!batch)
        return RG_NO_MEMORY();
    batch->plan = cursor->plan;
    batch->kernels = cursor->kernels;
    batch->array = array;
    const rg_box lines = rg_box_along_paths(box, &cursor->plan->layout);
    if (fill_columns(batch, &lines))
        return RANDGRID_OK;
    rg_box parts[2];
    for (int k = rg_box_cut_lines(&lines, RG_LONGEST_LINE, parts); k-- > 0;) {
        batch->box = parts[k];
        family_of(cursor->plan)->draw_lines(batch);
    }
    return RANDGRID_OK;
}

bool rg_has_long_runs(const rg_box *runs) {
    return runs->axes == 0 || runs->line.count >= SHORTEST_RUN;
}

randgrid_status rg_plain_fill_box(rg_plain_cursor *cursor, const rg_box *box, void *array) {
    if (box->line.count == 0)
        return RANDGRID_OK;
    const rg_box runs = rg_box_in_runs(box);
    return rg_has_long_runs(&runs) || !family_of(cursor->plan)->draw_lines
               ? fill_runs(cursor, &runs, array)
               : fill_lines(cursor, box, array);
}

void rg_plain_cursor_close(rg_plain_cursor *cursor) {
    free(cursor->source);
    free(cursor->batch);
}
