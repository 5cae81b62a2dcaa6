// The only writes of HDF5 metadata to a generated file: at its start and at its end. One rank makes
// them, without MPI-IO, so they cannot hang, and their bytes do not depend on the number of ranks.
#pragma once

#include "io/file/header.h"

// A dataset that a generated file is to hold.
typedef struct {
    char name[1 + RANDGRID_NAME_BYTES]; // a slash and then one name, such as "/values"
    randgrid_recipe recipe;
    bool sets_from_ranks; // A new dataset gets one parameter set for each rank.
    rg_digest digest;     // Empty until the dataset is known to be whole.
} rg_named_recipe;

// Either /values alone, or the variables of a study.
typedef struct {
    rg_named_recipe *items;
    size_t count;
} rg_named_recipes;

#define RG_EACH_NAMED_RECIPE(item, list)                                                           \
    for (rg_named_recipe *item = (list).items; item < (list).items + (list).count; item++)

static inline bool rg_is_study(rg_named_recipes datasets) {
    return datasets.items && strcmp(datasets.items->name, RG_MAIN_DATASET) != 0;
}

// Returns the dataset /NAME, or NULL if there is none.
rg_named_recipe *rg_find_named_recipe(rg_named_recipes datasets, const char *name);

// Returns the file's digest: that of the study, or else that of /values.
rg_digest rg_file_digest(rg_named_recipes datasets);

// These return the sums over the datasets.
uint64_t rg_total_tiles(rg_named_recipes datasets);
uint64_t rg_total_bytes(rg_named_recipes datasets);

// Refuses datasets that are together too large for one file.
randgrid_status rg_check_total_size(rg_named_recipes datasets);

// Returns a little more than the file's final size.
uint64_t rg_file_bytes_needed(rg_named_recipes datasets);

// Makes a file of full length in which no tile is done.
randgrid_status rg_metadata_create(const char *path, rg_named_recipes datasets);

// Sets every digest and then each dataset's `complete`, and syncs the file after both steps.
randgrid_status rg_metadata_seal(const rg_file *file, rg_named_recipes datasets);

// Corrects the digest of the dataset `name` or, if that is NULL, of the study.
randgrid_status rg_metadata_set_digest(const rg_file *file, const char *name,
                                       const rg_digest *digest);
