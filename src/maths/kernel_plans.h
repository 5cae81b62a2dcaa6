// The plans from which a thread of a user's kernel reaches any point of any path by itself. Each
// fits in a kernel's arguments, and its mapping's table is in device memory.
//
// Users' programs are compiled with these layouts, so a change to them after a release needs a new
// version of the shared library.
#pragma once

#include "mrg32k3a.h"
#include "philox.h"
#include "table.h"

struct randgrid_philox_plan {
    uint64_t nb, nt, np;
    rg_philox_grid grid;
    rg_mapping mapping;
};

enum { RG_DEVICE_PLAN_POWERS = 61 }; // A dataset has at most 2^60 values.

struct randgrid_device_plan {
    uint64_t nb, nt, np;
    rg_mapping mapping;
    rg_mrg_state origin;
    rg_mrg_jump paths[RG_DEVICE_PLAN_POWERS];  // Entry k moves a state on by 2^k paths.
    rg_mrg_jump points[RG_DEVICE_PLAN_POWERS]; // Entry k moves a state on by 2^k points.
};
