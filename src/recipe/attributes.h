// The attributes that record a dataset's recipe, for whoever writes them. That leaves the recipe's
// checksum, the axes' labels, and the digest.
#pragma once

#include <randgrid/bindings.h>

#include "recipe/recipe.h"

enum { RG_FORMAT_VERSION = 3 }; // the newest, in which every new dataset is written
#define RG_STORAGE_FORMULA "i = t + nt*n + nt*np*b"

// An attribute cannot pass 64 KiB, so more numbers than this go in a dataset, which it names.
enum { RG_MAX_IN_ATTRIBUTE = 4096 };

// A dimension scale lists the datasets that use it in one attribute, which is written anew for
// each. Later datasets than this many only point to the scale, which is all that readers need.
enum { RG_MAX_ATTACHMENTS = 256 };

// A `count` of 0 is a scalar. False stops the walk, and is its result.
typedef bool rg_take_attribute(void *context, const char *name, randgrid_attribute_type type,
                               size_t count, const void *data);
bool rg_each_attribute(const randgrid_recipe *recipe, rg_take_attribute *take, void *context);
