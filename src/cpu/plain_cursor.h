// Fills ranges and boxes of a plan that has no bridge and no correlation, on the calling thread. It
// takes uniforms from the generator's source, and turns them into values.
#pragma once

#include "cpu/source.h"

typedef struct {
    const rg_plan *plan;
    const rg_kernels *kernels;

    // These are made when they are first needed.
    rg_source *source;    // for runs of stored values
    rg_line_batch *batch; // for boxes
} rg_plain_cursor;

// The caller must have set the floating-point mode, with rg_float_mode_enter().
randgrid_status rg_plain_fill(rg_plain_cursor *cursor, rg_run range, char *values);
randgrid_status rg_plain_fill_box(rg_plain_cursor *cursor, const rg_box *box, void *array);
void rg_plain_cursor_close(rg_plain_cursor *cursor);

// Whether a box is quicker to fill run by run than line by line. `runs` is from rg_box_in_runs().
bool rg_has_long_runs(const rg_box *runs);
