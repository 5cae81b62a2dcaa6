// Only the leader reads /done, so the ranks cannot see different things in it.
#include "io/file/remaining.h"

#include <stdlib.h>

static randgrid_status broadcast_list(const rg_team *team, randgrid_status found,
                                      rg_run_list *list) {
    uint64_t sizes[2] = {list->length, list->total};
    RG_TRY(rg_team_broadcast(team, found, sizes, sizeof sizes));
    if (!rg_leads(team))
        *list = (rg_run_list){calloc(sizes[0] + 1, sizeof(rg_run)), sizes[0], sizes[0], sizes[1]};
    RG_TRY(rg_team_agree(team, list->runs || sizes[0] == 0 ? RANDGRID_OK : RG_NO_MEMORY()));
    return rg_team_broadcast(team, RANDGRID_OK, list->runs, list->length * sizeof(rg_run));
}

static randgrid_status take_parts(const rg_team *team, const rg_run_list *missing, uint64_t tiles,
                                  rg_run_list *to_make, rg_run_list *to_check) {
    rg_run_list done = {0};
    randgrid_status status = rg_run_list_add_rest(&done, missing, tiles);
    if (status == RANDGRID_OK)
        status = rg_run_list_add_part(to_check, &done, rg_team_part(team, done.total));
    rg_run_list_free(&done);
    RG_TRY(status);
    return rg_run_list_add_part(to_make, missing, rg_team_part(team, missing->total));
}

randgrid_status rg_share_remaining(const rg_store *store, const rg_team *team, rg_run_list *to_make,
                                   rg_run_list *to_check, uint64_t *remaining) {
    const rg_run all = {0, rg_tile_count(&store->header.layout)};
    rg_run_list missing = {0};
    randgrid_status status = broadcast_list(
        team, rg_leads(team) ? rg_store_find_missing(store, all, &missing) : RANDGRID_OK, &missing);
    if (status == RANDGRID_OK)
        status = rg_team_agree(team, take_parts(team, &missing, all.count, to_make, to_check));
    *remaining = missing.total;
    rg_run_list_free(&missing);
    return status;
}
