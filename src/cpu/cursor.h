// Fills any range of a plan's values on the calling thread.
#pragma once

#include "cpu/source.h"

typedef struct {
    const rg_plan *plan;
    rg_source *source;
} rg_cursor;

// The plan must outlive the cursor, and each range lie inside it.
randgrid_status rg_cursor_open(rg_cursor *cursor, const rg_plan *plan, const rg_kernels *kernels);
randgrid_status rg_cursor_fill(rg_cursor *cursor, rg_run range, void *values);
void rg_cursor_close(rg_cursor *cursor);

// The same for one range.
randgrid_status rg_cpu_fill(const rg_plan *plan, const rg_kernels *kernels, rg_run range,
                            void *values);
