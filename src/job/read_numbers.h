// The job that reads a user's table or matrix, which only the leader opens.
#pragma once

#include "job/job.h"

// The file is text, or one of randgrid's whose recipe has that field. `option` is what named it.
// The numbers last as long as the process.
randgrid_status rg_job_read_numbers(const rg_job *job, const char *option, const char *path,
                                    const rg_field *field, randgrid_numbers *numbers);
