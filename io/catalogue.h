// Finds the datasets that have a recipe, in any HDF5 file.
#pragma once

#include <string.h>

#include "io/values.h"

// Paths from the root, one after another, each with its final zero. To be freed.
typedef struct {
    char *text;
    size_t bytes, count;
} rg_names;

#define RG_EACH_NAME(name, names)                                                                  \
    for (const char *name = (names).text; (names).count && name < (names).text + (names).bytes;    \
         name += strlen(name) + 1)

// Gives it a slash in front if it has none.
bool rg_names_add(rg_names *names, const char *path);

// In the order of their names. It follows no soft or external link.
randgrid_status rg_catalogue_list(hid_t file, rg_names *names);

// Opens and describes one. Any chunks get a cache in which a tile's worth are unpacked only once.
// The handle is to be released even if this fails.
randgrid_status rg_catalogue_open(hid_t location, const char *name, hid_t *values,
                                  rg_description *about);
