#include "io/file/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MAX_WRITTEN_TILES = 1 << 18, LONGEST_RUN = 4096 };

typedef struct rg_written_tile {
    uint64_t dataset, number, checksum;
} written_tile;

static const rg_file *file_of(const rg_writer *writer) { return &writer->datasets[0]->file; }

static void begin(const rg_writer *writer) {
    errno = 0;
    rg_team_mark_wait(writer->team, "the file system or the other ranks");
}

// Ends the job if a collective call has failed. It checks errno too, because OMPIO reports success
// for a failed read, and HDF5 would then write back whatever it took for metadata.
static void require(const rg_writer *writer, bool succeeded, const char *action) {
    const int error = errno;
    rg_team_mark_wait(writer->team, NULL);
    if (succeeded && error != EIO)
        return;
    rg_set_error("cannot %s '%s': %s. Run the command again to go on from the last checkpoint",
                 action, file_of(writer)->path, rg_hdf5_transfer_cause(error).text);
    writer->team->end_job(writer->team);
}

// By default any rank may be the one to write the superblock, whose page also holds the records
// that the leader writes.
static bool let_leader_write_metadata(hid_t access) {
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    if (H5Pget_mdc_config(access, &cache) < 0)
        return false;
    cache.metadata_write_strategy = H5AC_METADATA_WRITE_STRATEGY__PROCESS_0_ONLY;
    return H5Pset_mdc_config(access, &cache) >= 0;
}

static bool open_together(rg_writer *writer, MPI_Info info) {
    RG_HANDLE access = H5Pcreate(H5P_FILE_ACCESS);
    if (H5Pset_fapl_mpio(access, writer->team->all, info) < 0 ||
        H5Pset_all_coll_metadata_ops(access, true) < 0 || !let_leader_write_metadata(access))
        return false;
    writer->file = H5Fopen(writer->name.text, H5F_ACC_RDWR, access);
    if (writer->file < 0)
        return false;
    writer->transfer = H5Pcreate(H5P_DATASET_XFER);
    if (H5Pset_dxpl_mpio(writer->transfer, H5FD_MPIO_COLLECTIVE) < 0)
        return false;
    for (size_t k = 0; k < writer->dataset_count; k++) {
        const rg_dataset *dataset = writer->datasets[k];
        writer->values[k] = H5Dopen2(writer->file, dataset->ref.name, H5P_DEFAULT);
        if (writer->values[k] < 0 || H5Dget_offset(writer->values[k]) != dataset->header.values_at)
            return false;
    }
    return true;
}

randgrid_status rg_writer_open(rg_writer *writer, const rg_team *team,
                               const rg_dataset *const *datasets, size_t count, rg_hints hints) {
    const rg_dataset *dataset = datasets[0];
    *writer = (rg_writer){.team = team, .datasets = datasets, .dataset_count = count};
    RG_TRY(rg_team_agree(team, rg_file_check_name(&dataset->file)));
    RG_TRY(rg_mpi_name_open(&writer->name, team, &dataset->file));
    rg_remove_stale_semaphore(team, &writer->name);
    MPI_Info info = rg_hints_info(hints);
    begin(writer);
    require(writer, open_together(writer, info), "open");
    MPI_Info_free(&info);
    writer->written = malloc(MAX_WRITTEN_TILES * sizeof(written_tile));
    // MPI-IO opened the file by its name, which could have changed hands meanwhile.
    const randgrid_status status =
        rg_team_agree(team, writer->written ? rg_file_check_name(&dataset->file) : RG_NO_MEMORY());
    if (status != RANDGRID_OK)
        rg_writer_close(writer);
    return status;
}

// Returns the values of the run of consecutive tiles with which a batch starts, and takes those
// tiles off the batch.
static rg_run take_run(rg_tile_batch *batch) {
    rg_run range = {batch->tiles->range.first, 0};
    for (; batch->count > 0 && batch->tiles->range.first == rg_run_end(range);
         batch->tiles++, batch->count--)
        range.count += batch->tiles->range.count;
    return range;
}

// Selects the tiles' values, and returns false if that fails.
static bool select_tiles(hid_t space, const randgrid_recipe *recipe, rg_tile_batch tiles) {
    bool selected = H5Sselect_none(space) >= 0;
    H5S_seloper_t how = H5S_SELECT_SET;
    while (selected && tiles.count > 0)
        for (rg_run range = take_run(&tiles); selected && range.count > 0; how = H5S_SELECT_OR) {
            const uint64_t size = rg_select_first_box(space, how, recipe, range);
            selected = size > 0;
            range = (rg_run){range.first + size, range.count - size};
        }
    return selected;
}

static bool write_together(const rg_writer *writer, rg_tile_batch tiles) {
    const randgrid_recipe *recipe = rg_dataset_recipe(writer->datasets[0]);
    hsize_t count = 0;
    for (size_t k = 0; k < tiles.count; k++)
        count += tiles.tiles[k].range.count;
    RG_HANDLE in_file = H5Dget_space(writer->values[0]);
    RG_HANDLE in_memory = H5Screate_simple(1, &count, NULL);
    return select_tiles(in_file, recipe, tiles) &&
           H5Dwrite(writer->values[0], rg_hdf5_type_of(recipe), in_memory, in_file,
                    writer->transfer, tiles.count > 0 ? tiles.tiles->values : "") >= 0;
}

static bool write_alone(const rg_writer *writer, size_t number, rg_tile_batch tiles) {
    const rg_dataset *dataset = writer->datasets[number];
    const rg_hdf5_values target = {writer->values[number], rg_dataset_recipe(dataset),
                                   dataset->file.path};
    while (tiles.count > 0) {
        const char *values = tiles.tiles->values;
        if (rg_values_write(&target, take_run(&tiles), values) != RANDGRID_OK)
            return false;
    }
    return true;
}

bool rg_writer_write(rg_writer *writer, size_t number, rg_tile_batch tiles) {
    const rg_dataset *dataset = writer->datasets[number];
    begin(writer);
    require(writer,
            writer->dataset_count == 1 ? write_together(writer, tiles)
                                       : write_alone(writer, number, tiles),
            "write");
    for (size_t k = 0; k < tiles.count; k++)
        writer->written[writer->written_count++] =
            (written_tile){number, tiles.tiles[k].number, tiles.tiles[k].checksum};
    while (tiles.count > 0) {
        const rg_run range = take_run(&tiles);
        rg_file_start_writeback(&dataset->file, rg_dataset_offset(dataset, range.first),
                                range.count * dataset->header.layout.value_bytes);
    }
    return writer->written_count + RG_MAX_BATCH_TILES > MAX_WRITTEN_TILES;
}

void rg_writer_close(rg_writer *writer) {
    begin(writer);
    bool closed = H5Pclose(writer->transfer) >= 0;
    for (size_t k = 0; k < writer->dataset_count; k++)
        closed = closed && H5Dclose(writer->values[k]) >= 0;
    require(writer, closed && H5Fclose(writer->file) >= 0, "close");
    rg_mpi_name_close(&writer->name);
    free(writer->written);
}

static int by_place(const void *first, const void *second) {
    const written_tile *a = first;
    const written_tile *b = second;
    return a->dataset != b->dataset ? rg_compare(a->dataset, b->dataset)
                                    : rg_compare(a->number, b->number);
}

typedef enum { CHECKSUMS, DONE_MARKS } record;

typedef struct {
    const rg_dataset *const *datasets;
    record which;
    randgrid_status status;
} recorder;

static void record_tiles(void *context, const void *items, size_t count) {
    recorder *self = context;
    const written_tile *tiles = items;
    uint64_t checksums[LONGEST_RUN];
    for (size_t k = 0; k < count && self->status == RANDGRID_OK;) {
        const uint64_t number = tiles[k].dataset;
        rg_run run = {tiles[k].number, 0};
        while (k < count && run.count < LONGEST_RUN && tiles[k].dataset == number &&
               tiles[k].number == rg_run_end(run))
            checksums[run.count++] = tiles[k++].checksum;
        const rg_run_list list = rg_run_list_of(&run);
        self->status = self->which == CHECKSUMS
                           ? rg_dataset_write_checksums(self->datasets[number], run, checksums)
                           : rg_dataset_mark_tiles(self->datasets[number], &list, RG_TILE_DONE);
    }
}

// The leader writes every rank's checksums or marks. This is collective, but each rank gets only
// its own status.
static randgrid_status write_record(const rg_writer *writer, record which) {
    recorder self = {writer->datasets, which, RANDGRID_OK};
    rg_team_gather(writer->team, writer->written, writer->written_count, sizeof(written_tile),
                   record_tiles, &self);
    RG_TRY(self.status);
    return which == CHECKSUMS || rg_leads(writer->team) ? rg_file_sync(file_of(writer))
                                                        : RANDGRID_OK;
}

static randgrid_status read_back(const rg_writer *writer) {
    rg_file_drop_cache(file_of(writer));
    for (size_t k = 0; k < writer->written_count; k++) {
        const written_tile *tile = &writer->written[k];
        const rg_dataset *dataset = writer->datasets[tile->dataset];
        uint64_t checksum;
        RG_TRY(rg_dataset_hash_tile(dataset, tile->number, &checksum));
        if (checksum != tile->checksum)
            return RG_FAILURE("MPI-IO reported success, but tile %" PRIu64 " of '%s' was not "
                              "written. Is the disk full?",
                              tile->number, dataset->file.path);
    }
    return RANDGRID_OK;
}

randgrid_status rg_writer_checkpoint(rg_writer *writer, bool reads_back) {
    const rg_team *team = writer->team;
    qsort(writer->written, writer->written_count, sizeof *writer->written, by_place);
    RG_TRY(RG_ON_LEADER(team, rg_file_check_name(file_of(writer))));
    // Each rank syncs the file itself before HDF5 does. The ranks can agree on a failure of their
    // own sync, whereas a failure inside HDF5's would end the job.
    RG_TRY(rg_team_agree(team, write_record(writer, CHECKSUMS)));
    begin(writer);
    require(writer, H5Fflush(writer->file, H5F_SCOPE_LOCAL) >= 0, "sync");
    RG_TRY(rg_team_agree(team, reads_back ? read_back(writer) : RANDGRID_OK));
    RG_TRY(rg_team_agree(team, write_record(writer, DONE_MARKS)));
    writer->written_count = 0;
    return RANDGRID_OK;
}
