// The job behind `print`: a run or a box of values in order, for one process that works alone.
#pragma once

#include "base/box.h"
#include "job/job.h"

typedef randgrid_status rg_take_values(void *context, const void *values, size_t count);

// The box is its own array. Only one that is a single run uses a GPU or threads.
randgrid_status rg_job_slice(const rg_job *job, const randgrid_recipe *recipe, const rg_box *box,
                             uint64_t max_values, rg_take_values *take, void *context);
