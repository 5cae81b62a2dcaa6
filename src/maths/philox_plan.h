// What a GPU thread needs to draw a Philox dataset's values by itself. Programs built with
// <randgrid/philox.cuh> hold this layout and the meaning of its tables, under its number. A change
// to either needs a new number, and the library must go on making the old.
#pragma once

#include "philox.h"
#include "table.h"

enum { RG_PHILOX_PLAN_LAYOUT = 1 };

typedef struct {
    uint64_t nb, nt, np;
    rg_philox_grid grid;
    rg_mapping mapping; // whose table is in device memory
} rg_philox_plan;
