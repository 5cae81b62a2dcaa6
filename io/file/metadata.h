// The only writes of HDF5 metadata to a generated file: at its start and at its end. One rank makes
// them, without MPI-IO, so they cannot hang, and their bytes do not depend on the number of ranks.
#pragma once

#include "io/file/header.h"
#include "io/file/plain.h"

// A dataset that a generated file is to hold.
typedef struct {
    const char *name; // a slash and then one name, such as "/values"
    randgrid_recipe recipe;
    rg_digest digest; // Empty until the dataset is known to be whole.
} rg_named_recipe;

typedef struct {
    rg_named_recipe *items;
    size_t count;
} rg_named_recipes;

#define RG_EACH_NAMED_RECIPE(item, list)                                                           \
    for (rg_named_recipe *item = (list).items; item < (list).items + (list).count; item++)

// Returns a little more than the file's final size.
uint64_t rg_file_bytes_needed(rg_named_recipes datasets);

// Makes a file of full length in which no tile is done.
randgrid_status rg_metadata_create(const char *path, rg_named_recipes datasets);

// Sets a dataset's digest and then its `complete`, and syncs the file after each.
randgrid_status rg_metadata_seal(const rg_file *file, const char *name, const rg_digest *digest);
