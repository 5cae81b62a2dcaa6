// A file that another program has open in HDF5, as the ranks of a guest see it.
#pragma once

#include "io/file/plain.h"
#include "io/hdf5_calls.h"
#include "mpi/team.h"

// HDF5 gives only the name that the file was opened by. Where that no longer leads to it, `plain`
// is not open, and what needs it is left out.
typedef struct {
    const rg_team *team;
    hid_t file;
    rg_path path;
    rg_file plain;
} rg_host;

// Collective, as are the next two. Refuses a location that is not a file or group, or that the team
// cannot write together. The host is to be closed even if this fails.
randgrid_status rg_host_open(rg_host *host, const rg_team *team, hid_t location, bool to_write);

// So that a full disk is met while the file is still as its owner left it.
randgrid_status rg_host_reserve(const rg_host *host, uint64_t bytes);

// Flushes HDF5's buffers and syncs.
randgrid_status rg_host_sync(const rg_host *host);
void rg_host_close(rg_host *host);

randgrid_status rg_check_location(hid_t location);
