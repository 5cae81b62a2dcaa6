// The job that writes a dataset into a file that another program has open.
#pragma once

#include "io/hdf5_calls.h"
#include "job/job.h"

// `name` may include groups, which must exist. If the job fails, it removes the dataset.
randgrid_status rg_job_write_dataset(const rg_job *job, hid_t location, const char *name,
                                     const randgrid_recipe *recipe);
