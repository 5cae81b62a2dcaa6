// Making one attribute. A `count` of 0 makes a scalar, and a failure leaves its cause on HDF5's
// error stack.
#pragma once

#include "io/hdf5_calls.h"

// Memory is little-endian, so one type serves it and the file.
bool rg_attribute_put(hid_t object, const char *name, hid_t type, hsize_t count, const void *data);

// A string of `length` bytes, which need not end in a zero.
bool rg_attribute_put_text(hid_t object, const char *name, const char *text, size_t length);

// ASCII if that is all that the text needs.
H5T_cset_t rg_character_set_of(const char *text);
