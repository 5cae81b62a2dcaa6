// Shares a partial file's tiles evenly among the ranks.
#pragma once

#include "io/file/store.h"

// Collective. Gives this rank its part of the tiles that have the mark, and gives every rank their
// number.
randgrid_status rg_share_marked_tiles(const rg_store *store, const rg_team *team, rg_tile_mark mark,
                                      rg_run_list *mine, uint64_t *total);
