// The job behind `print`: a run of values in order, for one process that works alone.
#pragma once

#include "job/job.h"

typedef randgrid_status rg_take_values(void *context, const void *values, size_t count);

randgrid_status rg_job_slice(const rg_job *job, const randgrid_recipe *recipe, rg_run slice,
                             rg_take_values *take, void *context);
