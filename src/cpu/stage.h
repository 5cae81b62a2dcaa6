// Applies the stage, which is the Brownian bridge and the correlation, on the CPU. It draws the
// standard normals that it needs from a plain cursor.
#pragma once

#include "cpu/plain_cursor.h"

typedef struct rg_stager rg_stager;

// Returns NULL if there is no memory.
rg_stager *rg_stager_open(const rg_plan *plan, const rg_kernels *kernels);
randgrid_status rg_stager_fill(rg_stager *stager, const rg_box *box, void *array);
void rg_stager_close(rg_stager *stager);
