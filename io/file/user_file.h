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
} rg_user_file;

// Collective, as are the next two. Refuses a location that is not a file or group, or that the team
// cannot write together. The host is to be closed even if this fails.
randgrid_status rg_user_file_open(rg_user_file *user_file, const rg_team *team, hid_t location,
                                  bool to_write);

// So that a full disk is met while the file is still as its owner left it.
randgrid_status rg_user_file_reserve(const rg_user_file *user_file, uint64_t bytes);

// Flushes HDF5's buffers and syncs.
randgrid_status rg_user_file_sync(const rg_user_file *user_file);
void rg_user_file_close(rg_user_file *user_file);

randgrid_status rg_check_location(hid_t location);
