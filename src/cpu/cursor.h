// Fills any range or box of a plan's values on the calling thread.
#pragma once

#include "cpu/source.h"

typedef struct {
    const rg_plan *plan;
    const rg_kernels *kernels;
    rg_source *source;
    rg_line_batch *batch;
    struct rg_stager *stager; // each of these three is made when it is first needed
} rg_cursor;

// The plan must outlive the cursor, and each range lie inside it.
static inline rg_cursor rg_cursor_of(const rg_plan *plan, const rg_kernels *kernels) {
    return (rg_cursor){.plan = plan, .kernels = kernels};
}

randgrid_status rg_cursor_fill(rg_cursor *cursor, rg_run range, void *values);
randgrid_status rg_cursor_fill_box(rg_cursor *cursor, const rg_box *box, void *array);
void rg_cursor_close(rg_cursor *cursor);

// The same for one range.
randgrid_status rg_cpu_fill(const rg_plan *plan, const rg_kernels *kernels, rg_run range,
                            void *values);
