// The job that reads a user's table or matrix, which only the leader opens.
#pragma once

#include "job/job.h"

typedef struct {
    const char *option;  // the option that named the file, for messages
    const char *path;    // a text file, or an HDF5 file with a recipe that has the field
    const char *dataset; // which dataset of an HDF5 file, or NULL
} rg_numbers_source;

// Gives every rank the numbers for `field`. They stay in memory until the process ends.
randgrid_status rg_job_read_numbers(const rg_job *job, const rg_numbers_source *source,
                                    const rg_field *field, randgrid_numbers *numbers);
