// One pass over all of a dataset's tiles, in rounds, so that a rank's failure soon stops the
// others.
#pragma once

#include "io/checksum.h"
#include "job/backend.h"

typedef struct {
    const rg_job *job;
    const rg_backend *backend;
    const rg_plan *plan;

    // Given each of this rank's tiles, on the calling thread, in no set order.
    randgrid_status (*use)(void *context, const rg_tile *tile);
    void *context;
} rg_sweep;

// Collective. Gives the digest of the tiles that were made.
randgrid_status rg_sweep_tiles(const rg_sweep *sweep, rg_digest *digest);
