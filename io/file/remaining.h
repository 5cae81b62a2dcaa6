// Shares a partial file's tiles evenly among the ranks.
#pragma once

#include "io/file/store.h"

// Collective. Gives this rank its part of the missing tiles and of those that are marked done, and
// every rank the number that are missing in all.
randgrid_status rg_share_remaining(const rg_store *store, const rg_team *team, rg_run_list *to_make,
                                   rg_run_list *to_check, uint64_t *remaining);
