// Each rank counts what is missing in an even part of /done. From all the counts it knows which
// parts hold its share, so no rank has to read the whole.
#include "io/file/remaining.h"

#include <stdlib.h>

// `wanted` is a run of positions among the part's missing tiles.
static randgrid_status take_from_part(const rg_store *store, const rg_team *team, int part,
                                      rg_run wanted, rg_run_list *mine) {
    const rg_run tiles =
        rg_even_part(rg_tile_count(rg_store_recipe(store)), (uint64_t)part, (uint64_t)team->size);
    rg_run_list missing = {0};
    randgrid_status status = rg_store_find_missing(store, tiles, &missing);
    if (status == RANDGRID_OK && missing.total < rg_run_end(wanted))
        status = RG_FAILURE("'%s' changed while it was being read", store->file.path);
    for (rg_run_walk walk = rg_run_list_walk(&missing, wanted); !status && walk.left > 0;)
        status = rg_run_list_add(mine, (rg_run){rg_run_walk_next(&walk), 1});
    rg_run_list_free(&missing);
    return status;
}

static randgrid_status take_share(const rg_store *store, const rg_team *team,
                                  const uint64_t *counts, rg_run share, rg_run_list *mine) {
    rg_run positions = {0, 0};
    for (int part = 0; part < team->size; part++) {
        positions = (rg_run){rg_run_end(positions), counts[part]};
        rg_run wanted = rg_overlap(positions, share);
        wanted.first -= positions.first;
        if (wanted.count > 0)
            RG_TRY(take_from_part(store, team, part, wanted, mine));
    }
    return RANDGRID_OK;
}

randgrid_status rg_share_remaining(const rg_store *store, const rg_team *team, rg_run_list *mine,
                                   uint64_t *remaining) {
    const rg_run my_part = rg_team_part(team, rg_tile_count(rg_store_recipe(store)));
    uint64_t missing = 0;
    uint64_t *counts = calloc((size_t)team->size, sizeof *counts);
    randgrid_status status = rg_team_agree(
        team, counts ? rg_store_count_missing(store, my_part, &missing) : RG_NO_MEMORY());
    if (status == RANDGRID_OK && counts) {
        MPI_Allgather(&missing, 1, MPI_UINT64_T, counts, 1, MPI_UINT64_T, team->all);
        *remaining = 0;
        for (int part = 0; part < team->size; part++)
            *remaining += counts[part];
        status = rg_team_agree(
            team, take_share(store, team, counts, rg_team_part(team, *remaining), mine));
    }
    free(counts);
    return status;
}
