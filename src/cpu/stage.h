// Fills a plan that has a stage, from a cursor of its standard normals.
#pragma once

#include "cpu/plain_cursor.h"

typedef struct rg_stager rg_stager;

// NULL if out of memory.
rg_stager *rg_stager_open(const rg_plan *plan, const rg_kernels *kernels);
randgrid_status rg_stager_fill(rg_stager *stager, const rg_box *box, void *array);
void rg_stager_close(rg_stager *stager);
