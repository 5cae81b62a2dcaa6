// Chooses the MRG32k3a launch that fills the current GPU for a shape and a range.
#pragma once

#include "base/layout.h"
#include "cuda/runtime.h"

randgrid_status rg_mrg_fill(const randgrid_recipe *recipe, rg_run range, void *values,
                            cudaStream_t stream);
