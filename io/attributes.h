// The attributes of a dataset of values, which hold its recipe and its state.
#pragma once

#include "io/checksum.h"
#include "io/hdf5_calls.h"
#include "recipe/encoding.h"

typedef struct {
    randgrid_recipe recipe;
    uint32_t format_version;
    bool complete;
    rg_digest digest;         // empty until the values are whole
    bool has_recipe_checksum; // Files of randgrid 1.0.0 have none.
} rg_description;

// These three leave the cause of a failure on HDF5's error stack. `values` is the open dataset,
// which has the name `name` at `location`.
bool rg_attributes_create(hid_t location, const char *name, hid_t values,
                          const randgrid_recipe *recipe);
bool rg_attributes_set_digest(hid_t values, const rg_digest *digest);
bool rg_attributes_set_complete(hid_t values);

// These write one attribute of any object: `count` names of RANDGRID_NAME_BYTES each, and a digest
// in place of an empty one.
bool rg_attribute_put_names(hid_t object, const char *attribute, size_t count, const void *names);
bool rg_attribute_set_digest(hid_t object, const char *name, const rg_digest *digest);

// Reads the recipe and the state. Each attribute's type and size are checked before it is read.
randgrid_status rg_attributes_read(hid_t values, rg_description *about);

// Checks the recipe against its checksum, and against the attributes that are derived from it.
randgrid_status rg_attributes_cross_check(hid_t values, rg_description *about);

// How a recipe's table, weights or correlation are stored. A short array is an attribute of the
// values. A long array is a dataset beside them, which the attribute names.

// The names that a recipe's long arrays and their dimension scales will get at `location`. A recipe
// has at most two arrays, which are a matrix and times.
typedef struct {
    rg_link_name of[4];
    size_t count;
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
