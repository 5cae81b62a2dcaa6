// The job that reads a user's table or matrix, which only the leader opens.
#pragma once

#include "job/job.h"

typedef struct {
    const char *option;  // that named the file
    const char *path;    // of text, or of HDF5 with a recipe that has the field
    const char *dataset; // in the latter, or NULL
} rg_numbers_source;

// The numbers last as long as the process.
randgrid_status rg_job_read_numbers(const rg_job *job, const rg_numbers_source *source,
                                    const rg_field *field, randgrid_numbers *numbers);
