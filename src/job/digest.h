// The job behind `digest`: the digest that a dataset's file would have.
#pragma once

#include "io/checksum.h"
#include "job/census.h"

// Both results are the leader's.
randgrid_status rg_job_digest(const rg_job *job, const randgrid_recipe *recipe, rg_digest *digest,
                              rg_census *census);
