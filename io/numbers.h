// How a recipe's table, weights or correlation are stored. A short array is an attribute of the
// values. A long array is a dataset beside them, which the attribute names.
#pragma once

#include "io/hdf5_calls.h"

// The names that a recipe's long array and its dimension scale will get at `location`. A recipe has
// at most one array. Both names are empty if that array is short.
typedef struct {
    rg_link_name array, scale;
} rg_numbers_names;
rg_numbers_names rg_numbers_names_of(hid_t location, const char *name,
                                     const randgrid_recipe *recipe);

// Stores an array for the open dataset `values`, which has the name `name` at `location`. A failure
// leaves its cause on HDF5's error stack.
bool rg_numbers_write(hid_t location, const char *name, hid_t values, const char *attribute,
                      randgrid_numbers numbers);

// Reads an array of at most `most` numbers. They stay in memory until the process ends.
randgrid_status rg_numbers_read(hid_t values, const char *attribute, size_t most,
                                randgrid_numbers *numbers);
