// A file that the user's program has open in HDF5, and that librandgrid_hdf5 works in.
#pragma once

#include "io/file/plain.h"
#include "io/hdf5_calls.h"
#include "mpi/team.h"

// `plain` is the same file opened without HDF5, for reserving space and syncing. HDF5 gives only
// the path that the file was opened by. If that path no longer leads to the file, `plain` is not
// open, and the steps that need it are skipped.
typedef struct {
    const rg_team *team;
    hid_t file;
    rg_path path;
    rg_file plain;
} rg_user_file;

// Collective, as are the next two functions. Refuses a location that is not a file or a group, or
// that the ranks cannot write together. Close the file even if this fails.
randgrid_status rg_user_file_open(rg_user_file *user_file, const rg_team *team, hid_t location,
                                  bool to_write);

// Reserves disk space, so that a full disk is met before anything in the user's file has changed.
randgrid_status rg_user_file_reserve(const rg_user_file *user_file, uint64_t bytes);

// Flushes HDF5's buffers and syncs.
randgrid_status rg_user_file_sync(const rg_user_file *user_file);
void rg_user_file_close(rg_user_file *user_file);

randgrid_status rg_check_location(hid_t location);
