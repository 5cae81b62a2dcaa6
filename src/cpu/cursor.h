// Fills any range or box of a plan's values on the calling thread. A cursor keeps the generator's
// state, so a fill that continues from the last one needs no skip-ahead.
#pragma once

#include "cpu/plain_cursor.h"
#include "cpu/stage.h"

typedef struct {
    rg_plain_cursor plain;
    rg_stager *stager; // For a bridge or a correlation. It is made when it is first needed.
} rg_cursor;

// The plan must outlive the cursor. Every range and box must lie inside the plan's dataset.
static inline rg_cursor rg_cursor_of(const rg_plan *plan, const rg_kernels *kernels) {
    return (rg_cursor){.plain = {.plan = plan, .kernels = kernels}};
}

randgrid_status rg_cursor_fill(rg_cursor *cursor, rg_run range, void *values);
randgrid_status rg_cursor_fill_box(rg_cursor *cursor, const rg_box *box, void *array);
void rg_cursor_close(rg_cursor *cursor);

// Fills one range with a cursor of its own.
randgrid_status rg_cpu_fill(const rg_plan *plan, const rg_kernels *kernels, rg_run range,
                            void *values);
