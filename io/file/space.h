// Disk space is checked and reserved before generating, since MPI-IO copes badly with a full disk.
#pragma once

#include "io/file/plain.h"

// Whether `path`, which need not exist, can grow to `bytes`.
randgrid_status rg_space_check(const char *path, uint64_t bytes);

// Allocates the whole of an existing file, where the file system can.
randgrid_status rg_space_reserve(const char *path);

// Allocates `bytes` past the end of a file that is another's to lengthen, or leaves it as it was.
randgrid_status rg_space_reserve_more(const rg_file *file, uint64_t bytes);
