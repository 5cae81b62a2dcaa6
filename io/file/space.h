// Disk space is checked and reserved before generating, since MPI-IO copes badly with a full disk.
#pragma once

#include "io/file/plain.h"

// Fails unless there is room for the file at `path`, which need not exist, to grow to `bytes`.
randgrid_status rg_space_check(const char *path, uint64_t bytes);

// Allocates the whole of an existing file, where the file system can.
randgrid_status rg_space_reserve(const char *path);

// Allocates `bytes` past the end of a file without changing its length, which is left to HDF5. If
// that fails, the file is as it was.
randgrid_status rg_space_reserve_more(const rg_file *file, uint64_t bytes);
