// HDF5's errors, and closing its handles.
#pragma once

#include <hdf5.h>
#include <stdbool.h>

#include "base/status.h"

typedef struct {
    char text[256];
    bool from_the_system; // a failed system call, as against a file's contents
} rg_hdf5_cause;

// The deepest cause of the HDF5 call that has just failed.
rg_hdf5_cause rg_hdf5_last_cause(void);

// The same for a transfer, given errno as it was left. MPI-IO's own error codes say little.
rg_hdf5_cause rg_hdf5_transfer_cause(int error);

// Fails with "cannot ACTION 'PATH': " and that cause.
randgrid_status rg_hdf5_failure(const char *action, const char *path);

// Each HDF5 call clears the last one's errors, and many fail alike for a missing object and a
// broken disk. A watch keeps the first failed system call of all those made during it.
typedef struct {
    rg_hdf5_cause cause;
    H5E_auto2_t earlier_handler;
    void *earlier_context;
} rg_hdf5_watch;

void rg_hdf5_watch_begin(rg_hdf5_watch *watch);
void rg_hdf5_watch_end(rg_hdf5_watch *watch);

bool rg_is_under_mpi_io(hid_t object);

// It follows no link, which could lead into another file.
hid_t rg_open_own_dataset(hid_t location, const char *name);

// `wanted`, with as many underscores after it as make it new at `location`.
typedef struct {
    char text[512];
} rg_link_name;
rg_link_name rg_free_link_name(hid_t location, const char *wanted);

// Declares a handle that is closed on leaving its scope, unless it is negative.
#define RG_HANDLE __attribute__((cleanup(rg_hdf5_release))) const hid_t
void rg_hdf5_release(const hid_t *handle);
