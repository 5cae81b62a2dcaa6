// Checks the tiles that earlier runs left in a partial file, by comparing them with the recipe.
//
// Reading them back can take longer than a job's time limit. So the check has checkpoints of its
// own, at which the tiles that are right are marked in /done, and a later run does not read those
// again.
#pragma once

#include "job/bad_tiles.h"
#include "job/write_tiles.h"

// Collective. `mine` is this rank's share of the tiles that are marked done and not yet checked. On
// success `findings->bad` holds those of them that must be made again. The ranks' `findings->sound`
// then add up to the terms of all the other kept tiles, whichever run checked them. A request to
// stop gives RG_STOPPED.
randgrid_status rg_check_kept_tiles(const rg_write_settings *settings, const rg_run_list *mine,
                                    rg_tile_findings *findings);

// For the leader, once every tile is done. Takes the marks of the check out of /done, so that the
// finished file does not show that it was resumed.
randgrid_status rg_clear_check_marks(const rg_dataset *dataset);
