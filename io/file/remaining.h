// Shares a partial file's remaining tiles evenly among the ranks.
#pragma once

#include "io/file/store.h"

// Collective. Gives this rank its tiles, and every rank the number that remain in all.
randgrid_status rg_share_remaining(const rg_store *store, const rg_team *team, rg_run_list *mine,
                                   uint64_t *remaining);
