// Fills one range from a twister, with as many thread blocks as the current GPU has room for.
#pragma once

#include "base/layout.h"
#include "cuda/runtime.h"

randgrid_status rg_twister_fill(const randgrid_recipe *recipe, rg_run range, void *values,
                                cudaStream_t stream);
