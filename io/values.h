// The HDF5 dataset that holds a recipe's values, under any name and in any group: how it is
// created, checked, read and written.
//
// Functions that return a bool or a handle leave the cause of a failure on HDF5's error stack.
#pragma once

#include "base/run.h"
#include "io/attributes.h"

// The type that the recipe's values have in a file, which is also their type in memory.
hid_t rg_hdf5_type_of(const randgrid_recipe *recipe);

// Creates the dataset with its attributes, not yet complete, and returns it open. `allocation` says
// whether HDF5 gives the values their place in the file now or at the first write.
hid_t rg_values_create(hid_t location, const char *name, const randgrid_recipe *recipe,
                       H5D_alloc_time_t allocation);

// Attaches a dimension scale to each axis, so that netCDF and xarray show the axes' names.
bool rg_values_name_axes(hid_t location, const char *name, const randgrid_recipe *recipe);

// Reads the attributes, and checks them against each other and the dataset's type and shape.
// Messages call the dataset `name`.
randgrid_status rg_values_describe(hid_t values, const char *name, rg_description *about);

// A run of stored values is a series of boxes in the dataset's axes. This selects the first of them
// in `space`, and returns the number of values in it, or 0 if HDF5 fails.
uint64_t rg_select_first_box(hid_t space, H5S_seloper_t how, const randgrid_recipe *recipe,
                             rg_run run);

// An open dataset of values.
typedef struct {
    hid_t values;
    const randgrid_recipe *recipe;
    const char *name; // for messages
} rg_hdf5_values;

// These move a run of values by independent transfers, so a failure involves no other rank.
randgrid_status rg_values_read(const rg_hdf5_values *from, rg_run range, void *values);
randgrid_status rg_values_write(const rg_hdf5_values *to, rg_run range, const void *values);

// A dataset that is open for collective writes, in a file that all ranks have opened with MPI-IO.
// The three functions on it are collective.
typedef struct {
    const randgrid_recipe *recipe;
    hid_t values, transfer;
} rg_collective;

bool rg_collective_open(rg_collective *collective, hid_t location, const char *name,
                        const randgrid_recipe *recipe);

// Writes at most one tile from each rank. A rank with nothing to write joins with an empty range.
bool rg_collective_write(const rg_collective *collective, rg_run range, const void *values);
bool rg_collective_close(rg_collective *collective);
