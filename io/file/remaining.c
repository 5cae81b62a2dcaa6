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

randgrid_status rg_share_marked_tiles(const rg_store *store, const rg_team *team, rg_tile_mark mark,
                                      rg_run_list *mine, uint64_t *total) {
    const rg_run all = {0, rg_tile_count(&store->header.layout)};
    rg_run_list marked = {0};
    randgrid_status status = broadcast_list(
        team, rg_leads(team) ? rg_store_find(store, all, mark, &marked) : RANDGRID_OK, &marked);
    if (status == RANDGRID_OK)
        status = rg_team_agree(
            team, rg_run_list_add_part(mine, &marked, rg_team_part(team, marked.total)));
    *total = marked.total;
    rg_run_list_free(&marked);
    return status;
}
