// Finds the datasets that have a recipe, in any HDF5 file.
#pragma once

#include <string.h>

#include "io/values.h"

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
