// Tiles' checksums without the tiles. An engine's threads wait for each batch to be taken; these
// never wait, and their values stay in cache.
#pragma once

#include "cli/backend.h"
#include "cli/progress.h"

randgrid_status rg_cpu_checksums(const rg_backend *backend, const randgrid_recipe *recipe,
                                 rg_run tiles, rg_progress *progress, uint64_t *checksums);
