// Setting HDF5 up, its errors, and closing its handles.
#pragma once

#include <hdf5.h>

#include "base/status.h"

// Before any other HDF5 call.
void rg_hdf5_start(void);

typedef struct {
    char text[256];
    bool from_the_system; // a failed system call, as against a file's contents
} rg_hdf5_cause;

// The deepest cause of the HDF5 call that has just failed.
rg_hdf5_cause rg_hdf5_last_cause(void);

// Fails with "cannot ACTION 'PATH': " and that cause.
randgrid_status rg_hdf5_failure(const char *action, const char *path);

// Declares a handle that is closed on leaving its scope, unless it is negative.
#define RG_HANDLE __attribute__((cleanup(rg_hdf5_release))) const hid_t
void rg_hdf5_release(const hid_t *handle);

hid_t rg_hdf5_file_type(const randgrid_recipe *recipe);
