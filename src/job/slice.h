// The job behind `print`: it makes a run or a box of values in order, in one process that works
// alone.
#pragma once

#include "base/box.h"
#include "job/job.h"

typedef randgrid_status rg_take_values(void *context, const void *values, size_t count);

// Passes the first `max_values` values of the box to `take`, some at a time, in C order. A GPU or
// several threads are used only if the box is a single run of stored values.
randgrid_status rg_job_slice(const rg_job *job, const randgrid_recipe *recipe, const rg_box *box,
                             uint64_t max_values, rg_take_values *take, void *context);
