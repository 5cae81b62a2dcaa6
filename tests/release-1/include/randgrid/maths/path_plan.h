// What a GPU thread needs to reach any point of any path by itself. It fits in a kernel's
// arguments. Programs built with the device header hold this layout.
#pragma once

#include "mrg32k3a.h"
#include "transform.h"

enum { RG_PATH_PLAN_POWERS = 61 };

typedef struct {
    uint64_t nb, nt, np;
    rg_transform transform;
    rg_mrg_state origin;
    rg_mrg_jump paths[RG_PATH_PLAN_POWERS];  // 2^k paths on
    rg_mrg_jump points[RG_PATH_PLAN_POWERS]; // 2^k points on
} rg_path_plan;
