// Fills a box of a plan that has no bridge and no correlation.
#pragma once

#include "cuda/family.h"

const rg_gpu_family *rg_gpu_family_of(const rg_plan *plan);

// Queues the fill. The order's range is ignored, and its `values` are the box's array.
randgrid_status rg_gpu_fill_plain_box(const rg_gpu_order *order, const rg_box *box);

// Halves a box, along its outermost axis first, until `measure` gives at most `limit` for every
// part. It calls `fill` for each part.
typedef randgrid_status rg_box_filler(const rg_gpu_order *order, const rg_box *box);
randgrid_status rg_gpu_in_parts(const rg_gpu_order *order, const rg_box *box,
                                uint64_t (*measure)(const rg_plan *, const rg_box *),
                                uint64_t limit, rg_box_filler *fill);
