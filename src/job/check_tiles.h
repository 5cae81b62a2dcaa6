// Finds a dataset's bad tiles. A tile is bad if its values are wrong or, where the dataset has tile
// records, if its stored checksum is wrong or it is not marked done.
#pragma once

#include "job/tile_loop.h"
#include "job/write_tiles.h"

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

// Checks the tiles that earlier runs left in a partial file, by comparing them with the recipe.
//
// Reading them back can take longer than a job's time limit. So the check has checkpoints of its
// own, at which the tiles that are right are marked in /done, and a later run does not read those
// again.

// Collective. `mine` is this rank's share of the tiles that are marked done and not yet checked. On
// success `findings->bad` holds those of them that must be made again. The ranks' `sound_sum`
// then add up to the terms of all the other kept tiles, whichever run checked them. A request to
// stop gives RG_STOPPED.
randgrid_status rg_check_kept_tiles(const rg_write_settings *settings, const rg_plan *plan,
                                    const rg_run_list *mine, rg_tile_findings *findings,
                                    rg_progress *progress);

// For the leader, once every tile is done. Takes the marks of the check out of /done, so that the
// finished file does not show that it was resumed.
randgrid_status rg_clear_check_marks(const rg_dataset *dataset);
