#include "io/file/checkpoint.h"

#include <inttypes.h>
#include <stdlib.h>

#include "mpi/launcher.h"

enum { MOST_TILES = 1 << 18, LONGEST_RUN = 4096 };

typedef struct rg_written_tile {
    uint64_t number, checksum;
} written_tile;

randgrid_status rg_checkpoint_open(rg_checkpoint *checkpoint) {
    *checkpoint = (rg_checkpoint){.tiles = malloc(MOST_TILES * sizeof(written_tile))};
    return checkpoint->tiles ? RANDGRID_OK : RG_NO_MEMORY();
}

void rg_checkpoint_close(rg_checkpoint *checkpoint) { free(checkpoint->tiles); }

bool rg_checkpoint_add(rg_checkpoint *checkpoint, uint64_t tile, uint64_t checksum) {
    checkpoint->tiles[checkpoint->count++] = (written_tile){tile, checksum};
    return checkpoint->count == MOST_TILES;
}

static int by_number(const void *a, const void *b) {
    return rg_compare(((const written_tile *)a)->number, ((const written_tile *)b)->number);
}

typedef enum { CHECKSUMS, DONE_MARKS } record;

static randgrid_status write_record(const rg_checkpoint *checkpoint, const rg_store *store,
                                    record which) {
    uint64_t checksums[LONGEST_RUN];
    for (size_t k = 0; k < checkpoint->count;) {
        rg_run run = {checkpoint->tiles[k].number, 0};
        while (k < checkpoint->count && run.count < LONGEST_RUN &&
               checkpoint->tiles[k].number == rg_run_end(run))
            checksums[run.count++] = checkpoint->tiles[k++].checksum;
        RG_TRY(which == CHECKSUMS ? rg_store_write_checksums(store, run, checksums)
                                  : rg_store_mark_done(store, run));
    }
    return rg_file_sync(&store->file);
}

static randgrid_status read_back(const rg_checkpoint *checkpoint, const rg_store *store) {
    const randgrid_recipe *recipe = rg_store_recipe(store);
    void *values = malloc(rg_tile_bytes(recipe));
    randgrid_status status = values ? RANDGRID_OK : RG_NO_MEMORY();
    for (size_t k = 0; status == RANDGRID_OK && k < checkpoint->count; k++) {
        const written_tile *tile = &checkpoint->tiles[k];
        const rg_run range = rg_values_of_tile(recipe, tile->number);
        status = rg_store_read_values(store, range, values);
        if (status == RANDGRID_OK &&
            rg_checksum(values, range.count * rg_value_bytes(recipe)) != tile->checksum)
            status = RG_FAILURE("MPI-IO reported success, but tile %" PRIu64 " of '%s' was not "
                                "written. Is the disk full?",
                                tile->number, store->file.path);
    }
    free(values);
    return status;
}

randgrid_status rg_checkpoint_make(rg_checkpoint *checkpoint, const rg_collective *collective) {
    const rg_team *team = collective->team;
    const rg_store *store = collective->store;
    qsort(checkpoint->tiles, checkpoint->count, sizeof *checkpoint->tiles, by_number);
    // Each rank's own sync comes first, because its failure can be agreed on and HDF5's cannot.
    RG_TRY(rg_team_agree(team, write_record(checkpoint, store, CHECKSUMS)));
    rg_collective_flush(collective);
    // Open MPI's aggregating components can lose a failed write without a word.
    RG_TRY(rg_team_agree(team, rg_launcher_aggregates_writes() ? read_back(checkpoint, store)
                                                               : RANDGRID_OK));
    RG_TRY(rg_team_agree(team, write_record(checkpoint, store, DONE_MARKS)));
    checkpoint->count = 0;
    return RANDGRID_OK;
}
