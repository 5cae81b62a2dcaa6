#include "io/file/checkpoint.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_TILES = 1 << 18, LONGEST_RUN = 4096 };

typedef struct rg_written_tile {
    uint64_t number, checksum;
} written_tile;

randgrid_status rg_checkpoint_open(rg_checkpoint *checkpoint, bool reads_back) {
    *checkpoint = (rg_checkpoint){.tiles = malloc(MAX_TILES * sizeof(written_tile)),
                                  .reads_back = reads_back};
    return checkpoint->tiles ? RANDGRID_OK : RG_NO_MEMORY();
}

void rg_checkpoint_close(rg_checkpoint *checkpoint) { free(checkpoint->tiles); }

bool rg_checkpoint_add(rg_checkpoint *checkpoint, uint64_t tile, uint64_t checksum) {
    checkpoint->tiles[checkpoint->count++] = (written_tile){tile, checksum};
    return checkpoint->count == MAX_TILES;
}

static int by_number(const void *a, const void *b) {
    return rg_compare(((const written_tile *)a)->number, ((const written_tile *)b)->number);
}

typedef enum { CHECKSUMS, DONE_MARKS } record;

typedef struct {
    const rg_dataset *dataset;
    record which;
    randgrid_status status;
} recorder;

static void record_tiles(void *context, const void *items, size_t count) {
    recorder *self = context;
    const written_tile *tiles = items;
    uint64_t checksums[LONGEST_RUN];
    for (size_t k = 0; k < count && self->status == RANDGRID_OK;) {
        rg_run run = {tiles[k].number, 0};
        while (k < count && run.count < LONGEST_RUN && tiles[k].number == rg_run_end(run))
            checksums[run.count++] = tiles[k++].checksum;
        self->status = self->which == CHECKSUMS
                           ? rg_dataset_write_checksums(self->dataset, run, checksums)
                           : rg_dataset_mark_tiles(self->dataset, run, RG_TILE_DONE);
    }
}

// The leader writes every rank's checksums or marks. This is collective, but each rank gets only
// its own status.
static randgrid_status write_record(const rg_checkpoint *checkpoint, const rg_writer *writer,
                                    record which) {
    recorder self = {writer->dataset, which, RANDGRID_OK};
    rg_team_gather(writer->team, checkpoint->tiles, checkpoint->count, sizeof(written_tile),
                   record_tiles, &self);
    RG_TRY(self.status);
    return which == CHECKSUMS || rg_leads(writer->team) ? rg_file_sync(&writer->dataset->file)
                                                        : RANDGRID_OK;
}

static randgrid_status read_back(const rg_checkpoint *checkpoint, const rg_dataset *dataset) {
    rg_file_drop_cache(&dataset->file);
    for (size_t k = 0; k < checkpoint->count; k++) {
        const written_tile *tile = &checkpoint->tiles[k];
        uint64_t checksum;
        RG_TRY(rg_dataset_hash_tile(dataset, tile->number, &checksum));
        if (checksum != tile->checksum)
            return RG_FAILURE("MPI-IO reported success, but tile %" PRIu64 " of '%s' was not "
                              "written. Is the disk full?",
                              tile->number, dataset->file.path);
    }
    return RANDGRID_OK;
}

randgrid_status rg_checkpoint_make(rg_checkpoint *checkpoint, const rg_writer *writer) {
    const rg_team *team = writer->team;
    const rg_dataset *dataset = writer->dataset;
    qsort(checkpoint->tiles, checkpoint->count, sizeof *checkpoint->tiles, by_number);
    RG_TRY(RG_ON_LEADER(team, rg_file_check_name(&dataset->file)));
    // Each rank syncs the file itself before HDF5 does. The ranks can agree on a failure of their
    // own sync, whereas a failure inside HDF5's would end the job.
    RG_TRY(rg_team_agree(team, write_record(checkpoint, writer, CHECKSUMS)));
    rg_writer_flush(writer);
    RG_TRY(
        rg_team_agree(team, checkpoint->reads_back ? read_back(checkpoint, dataset) : RANDGRID_OK));
    RG_TRY(rg_team_agree(team, write_record(checkpoint, writer, DONE_MARKS)));
    checkpoint->count = 0;
    return RANDGRID_OK;
}
