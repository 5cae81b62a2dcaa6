// The job behind `digest`: it computes the digest that a recipe's file would have.
#pragma once

#include "io/checksum.h"
#include "job/backend.h"

// Every rank gets the digest. Only the leader gets the summary of the back ends.
randgrid_status rg_job_digest(const rg_job *job, const randgrid_recipe *recipe, rg_digest *digest,
                              rg_backend_summary *backends);
