// Fills a box of a plan that has a bridge or a correlation.
#pragma once

#include "cuda/family.h"

// Queues the fill. The order's range is ignored, and its `values` are the box's array.
randgrid_status rg_gpu_fill_by_stage(const rg_gpu_order *order, const rg_box *box);

// Loads the kernels that are no family's own: the one that copies boxes, and the plan's stage.
randgrid_status rg_gpu_load_shared_kernels(const rg_plan *plan);
