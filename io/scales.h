// Dimension scales, by which netCDF and xarray know a dataset's axes. They hold no values and take
// no space. A failure leaves its cause on HDF5's error stack.
#pragma once

#include "base/layout.h"
#include "io/hdf5_calls.h"

// Attaches a scale to each axis of the dataset `name`. An existing scale with the axis's name and
// length is shared. If some other object has that name, the new scale's name gets underscores after
// it.
bool rg_scales_attach(hid_t location, const char *name, const rg_axes *axes,
                      const char *const *axis_names);
