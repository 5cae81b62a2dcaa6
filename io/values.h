// The HDF5 dataset that holds a recipe's values, under any name and in any group: how it is
// created, found, checked, read and written.
//
// Functions that return a bool or a handle leave the cause of a failure on HDF5's error stack.
#pragma once

#include <string.h>

#include "base/runs.h"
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

// A list of paths from a file's root. They lie one after another in `text`, each with its final
// zero. The owner frees `text`.
typedef struct {
    char *text;
    size_t bytes, count;
} rg_names;

#define RG_EACH_NAME(name, names)                                                                  \
    for (const char *name = (names).text; (names).count && name < (names).text + (names).bytes;    \
         name += strlen(name) + 1)

// Appends a path, with a slash in front if it has none. Returns false if there is no memory.
bool rg_names_add(rg_names *names, const char *path);

// Lists the datasets that have a recipe, in the order of their names. It follows no soft or
// external link.
randgrid_status rg_catalogue_list(hid_t file, rg_names *names);

// Opens such a dataset and reads its description. If it is chunked, it gets a cache so large that
// reading a tile unpacks each chunk only once. Release `*values` even if this fails.
randgrid_status rg_catalogue_open(hid_t location, const char *name, hid_t *values,
                                  rg_description *about);
