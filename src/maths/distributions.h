// The transforms that need no table, from which every back end builds its loops and kernels.
// X(CONSTANT, name) stands for rg_name (double precision) and rg_namef (single precision).
#pragma once

#include "exponential.h"
#include "normal.h"
#include "uniform.h"

#define RG_DISTRIBUTIONS(X)                                                                        \
    X(RANDGRID_UNIFORM, uniform)                                                                   \
    X(RANDGRID_EXPONENTIAL, exponential)                                                           \
    X(RANDGRID_NORMAL, normal)
