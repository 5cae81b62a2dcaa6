#include "cpu/cursor.h"

#include "base/float_mode.h"
#include "base/status.h"

randgrid_status rg_cursor_open(rg_cursor *cursor, const rg_plan *plan, const rg_kernels *kernels) {
#define OPENER(family) rg_##family##_source,
    static rg_source_opener *const openers[] = {RG_FAMILIES(OPENER)};
    const rg_float_mode saved = rg_float_mode_enter();
    *cursor = (rg_cursor){plan, openers[plan->generator->family](plan, kernels)};
    rg_float_mode_leave(saved);
    return cursor->source ? RANDGRID_OK : RG_NO_MEMORY();
}

static randgrid_status fill(rg_cursor *cursor, rg_run range, char *values) {
    rg_source *source = cursor->source;
    const rg_plan *plan = cursor->plan;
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
        const size_t count = rg_smaller(rg_run_end(range), rg_run_end(source->window)) - index;
        source->kernels->transform(
            &plan->mapping, source->first + within,
            plan->mapping.transform.precision == RG_FLOAT64_PAIR ? source->second + within : NULL,
            count, values);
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

void rg_cursor_close(rg_cursor *cursor) {
    free(cursor->source);
    cursor->source = NULL;
}

randgrid_status rg_cpu_fill(const rg_plan *plan, const rg_kernels *kernels, rg_run range,
                            void *values) {
    rg_cursor cursor;
    RG_TRY(rg_cursor_open(&cursor, plan, kernels));
    const randgrid_status status = rg_cursor_fill(&cursor, range, values);
    rg_cursor_close(&cursor);
    return status;
}
