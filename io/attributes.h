// The attributes of /values, which hold the recipe and the file's state.
#pragma once

#include "io/file/header.h"
#include "io/hdf5_calls.h"

// These leave the cause of a failure on HDF5's error stack.
bool rg_attributes_create(hid_t values, const rg_dataset *dataset);
bool rg_attributes_set_digest(hid_t values, const rg_digest *digest);
bool rg_attributes_set_complete(hid_t values);

// Checks each attribute's type and size before reading it.
randgrid_status rg_attributes_read(hid_t values, rg_header *header);
