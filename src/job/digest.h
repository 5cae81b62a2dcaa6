// The job behind `digest`: the digest that a dataset's file would have.
#pragma once

#include "io/checksum.h"
#include "job/census.h"

// The census is the leader's.
randgrid_status rg_job_digest(const rg_job *job, const randgrid_recipe *recipe, rg_digest *digest,
                              rg_backend_summary *backends);

// Sets the checksums of this rank's tiles of one stretch. It may be collective.
typedef randgrid_status rg_stretch_work(void *context, rg_run mine, uint64_t *checksums);

// Shares all of a dataset's tiles among the ranks, and gives each the digest.
randgrid_status rg_digest_by_stretches(const rg_team *team, uint64_t tiles, rg_stretch_work *work,
                                       void *context, rg_digest *digest);
