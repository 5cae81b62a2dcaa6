// Fills any range of a recipe's values on the calling thread.
#pragma once

#include "cpu/source.h"

struct randgrid_cursor {
    randgrid_recipe recipe;
    rg_transform transform;
    rg_source *source;
};

// The recipe has been resolved, and the range lies inside it.
randgrid_status rg_cursor_open(randgrid_cursor *cursor, const randgrid_recipe *recipe,
                               const rg_kernels *kernels);
randgrid_status rg_cursor_fill(randgrid_cursor *cursor, rg_run range, void *values);
void rg_cursor_close(randgrid_cursor *cursor);

// The same for one range.
randgrid_status rg_cpu_fill(const randgrid_recipe *recipe, const rg_kernels *kernels, rg_run range,
                            void *values);
