// The job behind `selftest`: it checks every back end of every rank against the known answers.
#pragma once

#include "job/backend.h"

typedef struct {
    rg_rank_backend backend;
    uint64_t failed;
    size_t first_failed; // the number of the first known answer that failed
    char error[256];     // the error that it gave, or empty if it gave wrong values
} rg_selftest_result;

// The leader's `take` is given an rg_selftest_result for each back end. Fails if any check does.
randgrid_status rg_job_selftest(const rg_job *job, rg_take_items *take, void *context);
