// A dataset of values with its recipe, under any name at any HDF5 location.
#pragma once

#include "io/attributes.h"

hid_t rg_hdf5_type_of(const randgrid_recipe *recipe);

// Contiguous, allocated and never filled. A failure leaves its cause on HDF5's error stack.
hid_t rg_array_create(hid_t location, const char *name, hid_t type, int axes,
                      const uint64_t *lengths);
bool rg_array_is(hid_t array, hid_t type, int axes, const uint64_t *lengths);

// Creates the dataset with its attributes, not yet complete, and returns it open. `allocation` says
// whether HDF5 gives the values their place in the file now or at the first write.
hid_t rg_dataset_create(hid_t location, const char *name, const randgrid_recipe *recipe,
                        H5D_alloc_time_t allocation);
bool rg_dataset_name_axes(hid_t location, const char *name, const randgrid_recipe *recipe);

// Selects the largest box that starts a run, and gives its size, or 0.
uint64_t rg_select_first_box(hid_t space, H5S_seloper_t how, const randgrid_recipe *recipe,
                             rg_run run);

// Reads the attributes, and checks them against each other and the dataset's type and shape.
randgrid_status rg_dataset_describe(hid_t values, const char *name, rg_description *about);
