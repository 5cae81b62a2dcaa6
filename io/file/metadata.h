// The only two writes of HDF5 metadata. One rank makes them, without MPI-IO, so they cannot hang
// and their bytes do not depend on the ranks.
#pragma once

#include "io/file/header.h"
#include "io/file/plain.h"

// A little more than the file's final size.
uint64_t rg_file_bytes_needed(const randgrid_recipe *recipe);

// Makes a file of full length in which no tile is done.
randgrid_status rg_metadata_create(const char *path, const randgrid_recipe *recipe);

// Sets the digest and then `complete`, and syncs each.
randgrid_status rg_metadata_seal(const rg_file *file, const rg_digest *digest);
