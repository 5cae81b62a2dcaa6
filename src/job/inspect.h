// The jobs that only look at what a file says about itself.
#pragma once

#include "io/file/header.h"
#include "io/file/plain.h"
#include "job/job.h"

typedef struct {
    rg_path path; // FILE.partial, if FILE is still being written
    rg_header header;
    uint64_t tiles_done;
    bool complete;
} rg_inspection;

// For one process that works alone. The first sets only the path and the header. `embedded` is the
// dataset's name, or NULL for the /values of randgrid's own file.
randgrid_status rg_job_find_header(const char *given, const char *embedded, rg_inspection *found);
randgrid_status rg_job_inspect(const char *path, const char *embedded, rg_inspection *found);

// The recipe of a file's dataset, which only the leader reads. `wanted` may be NULL if there is no
// doubt which. A file that is absent or foreign is a refusal.
randgrid_status rg_job_read_recipe(const rg_job *job, const char *path, const char *wanted,
                                   randgrid_recipe *recipe);
