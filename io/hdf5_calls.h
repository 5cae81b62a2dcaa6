// Small helpers over HDF5 that know nothing of recipes: error causes, handles that close
// themselves, and the making of one attribute or one array.
//
// Functions that return a bool or a handle leave the cause of a failure on HDF5's error stack.
#pragma once

#include <hdf5.h>
#include <stdbool.h>

#include "base/status.h"

typedef struct {
    char text[256];
    bool from_the_system; // A system call failed, so the cause says nothing about the file's
                          // contents.
} rg_hdf5_cause;

// Returns the deepest cause of the HDF5 call that has just failed.
rg_hdf5_cause rg_hdf5_last_cause(void);

// Returns the cause of a failed read or write. `error` is errno as the call left it, which says
// more than MPI-IO's own error codes do.
rg_hdf5_cause rg_hdf5_transfer_cause(int error);

// Fails with the message "cannot ACTION 'PATH': CAUSE".
randgrid_status rg_hdf5_failure(const char *action, const char *path);

// Each HDF5 call clears the errors of the call before it, and many calls fail in the same way for a
// missing object and for a broken disk. A watch records the first system call that fails in any
// HDF5 call between its beginning and its end.
typedef struct {
    rg_hdf5_cause cause;
    H5E_auto2_t earlier_handler;
    void *earlier_context;
} rg_hdf5_watch;

void rg_hdf5_watch_begin(rg_hdf5_watch *watch);
void rg_hdf5_watch_end(rg_hdf5_watch *watch);

// Declares a handle that is closed on leaving its scope, unless it is negative.
#define RG_HANDLE __attribute__((cleanup(rg_hdf5_release))) const hid_t
void rg_hdf5_release(const hid_t *handle);

// Whether the object's file was opened with the MPI-IO driver.
bool rg_is_under_mpi_io(hid_t object);

// Opens a dataset only if every link in the path `name` is a hard one, because other links could
// lead into another file.
hid_t rg_open_own_dataset(hid_t location, const char *name);

typedef struct {
    char text[512];
} rg_link_name;

// Returns `wanted`, with as many underscores after it as make it a new name at `location`.
rg_link_name rg_free_link_name(hid_t location, const char *wanted);

// Creates an attribute of `count` elements, or a scalar if `count` is 0. randgrid runs only on
// little-endian machines, so `type` describes both the memory and the file.
bool rg_attribute_put(hid_t object, const char *name, hid_t type, hsize_t count, const void *data);

// Creates a string attribute of `length` bytes. The text need not end in a zero.
bool rg_attribute_put_text(hid_t object, const char *name, const char *text, size_t length);

// Returns ASCII if the text has no other characters, and otherwise UTF-8.
H5T_cset_t rg_character_set_of(const char *text);

// Creates a contiguous dataset that HDF5 never fills. `allocation` says when it gets its place in
// the file.
hid_t rg_array_create(hid_t location, const char *name, hid_t type, int axes,
                      const uint64_t *lengths, H5D_alloc_time_t allocation);

// Whether a dataset has exactly this type and shape.
bool rg_array_is(hid_t array, hid_t type, int axes, const uint64_t *lengths);
