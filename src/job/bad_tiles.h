// Finds a dataset's bad tiles. A tile is bad if its values are wrong or, where the dataset has tile
// records, if its stored checksum is wrong or it is not marked done.
#pragma once

#include "job/tile_loop.h"

// What one rank has found. It starts zeroed except for `dataset`, and adds up over all the tiles
// that it is given.
typedef struct {
    const rg_dataset *dataset;
    rg_run_list bad;
    rg_run_list *sound; // If this is not NULL, the tiles that are not bad are added to it.
    uint64_t sound_sum; // the sum of rg_tile_term over the tiles that are not bad

    // These counts tell damaged values from a damaged recipe. Each is a subset of the one before.
    uint64_t regenerated;     // Tiles that were made again from the recipe.
    uint64_t unexplained;     // The stored checksum is not the one that the recipe gives.
    uint64_t self_consistent; // The stored values do have the stored checksum.
} rg_tile_findings;

// Returns a loop that adds to the findings. It compares the stored values with those of the plan
// or, if `plan` is NULL, only with their stored checksums. `progress` may be NULL.
rg_tile_loop rg_bad_tile_loop(rg_tile_findings *findings, const rg_backend *backend,
                              const rg_plan *plan, rg_progress *progress);

// Runs such a loop over some tiles, and leaves the list of bad tiles in order.
randgrid_status rg_find_bad_tiles(rg_tile_findings *findings, const rg_backend *backend,
                                  const rg_plan *plan, const rg_run_list *tiles,
                                  rg_progress *progress);
