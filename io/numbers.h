// A recipe's arrays in a file: an attribute of the values or, if long, a dataset beside them.
#pragma once

#include "io/hdf5_calls.h"

// The names, now free at `location`, that a recipe's long array and its scale will take. A recipe
// has at most one array, and they are empty if that is not long.
typedef struct {
    rg_link_name array, scale;
} rg_numbers_names;
rg_numbers_names rg_numbers_names_of(hid_t location, const char *name,
                                     const randgrid_recipe *recipe);

// The values are `name` at `location`. A failure leaves its cause on HDF5's error stack.
bool rg_numbers_write(hid_t location, const char *name, hid_t values, const char *attribute,
                      randgrid_numbers numbers);

// The numbers last as long as the process.
randgrid_status rg_numbers_read(hid_t values, const char *attribute, size_t most,
                                randgrid_numbers *numbers);
