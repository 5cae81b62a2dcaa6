// Collective writes into /values through parallel HDF5. Every function here is collective.
//
// When one of HDF5's collective calls fails on a rank, the others may be stuck inside it, and
// closing the file could damage it. So those failures end the job, which the file survives.
#pragma once

#include "io/file/mpi_file.h"
#include "io/file/store.h"
#include "io/hdf5_calls.h"

typedef struct {
    const rg_team *team;
    const rg_store *store;
    rg_mpi_name name;
    hid_t file, values, transfer;
} rg_collective;

randgrid_status rg_collective_open(rg_collective *collective, const rg_team *team,
                                   const rg_store *store, rg_hints hints);

// At most a tile. A rank with nothing to write joins with an empty range.
void rg_collective_write(const rg_collective *collective, rg_run range, const void *values);
void rg_collective_flush(const rg_collective *collective);
void rg_collective_close(rg_collective *collective);
