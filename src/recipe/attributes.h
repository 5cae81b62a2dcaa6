// Lists the attributes that record a recipe, without depending on HDF5. The writer must add the
// recipe's checksum, the axes' labels, the digest and `complete`.
#pragma once

#include <randgrid/bindings.h>

#include "recipe/recipe.h"

enum { RG_FORMAT_VERSION = 3 }; // the newest, in which every new dataset is written
#define RG_STORAGE_FORMULA "i = t + nt*n + nt*np*b"

// An attribute cannot be larger than 64 KiB. An array with more numbers than this goes in a dataset
// of its own, and the attribute holds that dataset's name.
enum { RG_MAX_IN_ATTRIBUTE = 4096 };

// A dimension scale lists the datasets that use it in one attribute, which is written anew for
// each. Later datasets than this many only point to the scale, which is all that readers need.
enum { RG_MAX_ATTACHMENTS = 256 };

// Receives one attribute, which is a scalar if `count` is 0. If it returns false,
// rg_each_attribute() stops and returns false too.
typedef bool rg_take_attribute(void *context, const char *name, randgrid_attribute_type type,
                               size_t count, const void *data);
bool rg_each_attribute(const randgrid_recipe *recipe, rg_take_attribute *take, void *context);
