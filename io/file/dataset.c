#include "io/file/dataset.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/file/nodes.h"
#include "io/values.h"
#include "mpi/team.h"
#include "recipe/encoding.h"

// Tile records are read and written for this many tiles at a time, so that memory stays bounded.
enum { RECORDS_AT_ONCE = 8192 };

// Values are hashed in pieces that stay in a core's cache.
enum { HASHED_PIECE_BYTES = 128 << 10 };

// Opens `ref.name` through HDF5, and reads its header from the attributes.
static randgrid_status open_values(rg_dataset *dataset, hid_t location) {
    rg_header *header = &dataset->header;
    RG_TRY(rg_catalogue_open(location, dataset->ref.name, &dataset->values, &header->about));
    header->layout = rg_layout_of(&header->about.recipe);
    header->values_at = H5Dget_offset(dataset->values);
    return RANDGRID_OK;
}

static randgrid_status read_header(rg_dataset *dataset) {
    const char *path = dataset->ref.path;
    if (dataset->ref.has_tile_records) {
        dataset->file_state = rg_header_probe(path, dataset->ref.name, &dataset->header);
        return dataset->file_state == RG_FILE_VALID ? RANDGRID_OK : RG_FAILED;
    }
    // HDF5 keeps the file open for as long as the dataset is.
    RG_HANDLE file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file < 0)
        return rg_hdf5_failure("open", path);
    const randgrid_status status = open_values(dataset, file);
    return status == RANDGRID_OK ? status : RG_FAIL(status, "'%s': %s", path, rg_error_message());
}

// If the path still leads to the file whose header the leader read, then that is the file that
// every rank opened in between.
static randgrid_status check_not_replaced(const rg_dataset *dataset) {
    const char *path = dataset->ref.path;
    struct stat facts;
    if (stat(path, &facts) != 0)
        return rg_system_failure("open", path);
    if (facts.st_ino != dataset->header.inode)
        return RG_FAILURE("'%s' was replaced while it was being opened", path);
    return RANDGRID_OK;
}

// With tile records, only the leader needs HDF5, which spares a shared file system from every rank
// reading the same metadata. Without them, each rank needs its own HDF5 handle.
randgrid_status rg_dataset_open(rg_dataset *dataset, const rg_team *team, rg_dataset_ref ref,
                                bool to_write) {
    *dataset = RG_NO_DATASET;
    dataset->ref = ref;
    if (!team) {
        RG_TRY(read_header(dataset));
        return rg_file_open(&dataset->file, ref.path, to_write);
    }
    if (ref.has_tile_records)
        RG_TRY(rg_header_broadcast(team, rg_leads(team) ? read_header(dataset) : RANDGRID_OK,
                                   &dataset->header));
    RG_TRY(rg_check_same_file(team, ref.path));
    RG_TRY(rg_team_agree(team, rg_file_open(&dataset->file, ref.path, to_write)));
    if (ref.has_tile_records)
        return RG_ON_LEADER(team, check_not_replaced(dataset));
    RG_TRY(rg_team_agree(team, read_header(dataset)));
    return rg_team_check_same_recipe(team, rg_dataset_recipe(dataset));
}

randgrid_status rg_dataset_open_at(rg_dataset *dataset, const rg_team *team, hid_t location,
                                   const char *name) {
    *dataset = RG_NO_DATASET;
    dataset->ref.name = name;
    if (!team)
        return open_values(dataset, location);
    RG_TRY(rg_team_agree(team, open_values(dataset, location)));
    return rg_team_check_same_recipe(team, rg_dataset_recipe(dataset));
}

void rg_dataset_close(rg_dataset *dataset) {
    rg_hdf5_release(&dataset->values);
    rg_file_close(&dataset->file);
    dataset->values = H5I_INVALID_HID;
}

randgrid_status rg_dataset_check_complete(const rg_dataset *dataset) {
    const rg_dataset_ref ref = dataset->ref;
    if (dataset->header.about.complete)
        return RANDGRID_OK;
    if (ref.has_tile_records)
        return RG_MISMATCH(
            "'%s' is not complete: 'randgrid info' shows its progress and how to go on", ref.path);
    return ref.path ? RG_MISMATCH("'%s' in '%s' is not complete", ref.name, ref.path)
                    : RG_MISMATCH("'%s' is not complete", ref.name);
}

randgrid_status rg_dataset_read_values(const rg_dataset *dataset, rg_run range, void *values) {
    if (dataset->ref.has_tile_records)
        return rg_file_read(&dataset->file, rg_dataset_offset(dataset, range.first), values,
                            range.count * dataset->header.layout.value_bytes);
    const rg_hdf5_values source = {dataset->values, rg_dataset_recipe(dataset), dataset->ref.name};
    return rg_values_read(&source, range, values);
}

// A read through HDF5 has a large fixed cost, so there the piece is the whole tile.
randgrid_status rg_dataset_hash_tile(const rg_dataset *dataset, uint64_t tile, uint64_t *checksum) {
    const rg_layout *layout = &dataset->header.layout;
    const rg_run range = rg_values_of_tile(layout, tile);
    const size_t piece_bytes =
        dataset->ref.has_tile_records ? HASHED_PIECE_BYTES : rg_tile_bytes(layout);
    const size_t piece_values = piece_bytes / layout->value_bytes;
    void *buffer = malloc(piece_bytes);
    randgrid_status status = buffer ? RANDGRID_OK : RG_NO_MEMORY();
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    for (uint64_t done = 0; status == RANDGRID_OK && done < range.count; done += piece_values) {
        const rg_run piece = rg_overlap(range, (rg_run){range.first + done, piece_values});
        status = rg_dataset_read_values(dataset, piece, buffer);
        if (status == RANDGRID_OK)
            rg_hasher_add(&hasher, buffer, piece.count * layout->value_bytes);
    }
    free(buffer);
    *checksum = rg_hasher_checksum(&hasher);
    return status;
}

randgrid_status rg_dataset_read_checksums(const rg_dataset *dataset, rg_run tiles,
                                          uint64_t *checksums) {
    return rg_file_read(&dataset->file,
                        dataset->header.checksums_at + tiles.first * sizeof *checksums, checksums,
                        tiles.count * sizeof *checksums);
}

randgrid_status rg_dataset_write_checksums(const rg_dataset *dataset, rg_run tiles,
                                           const uint64_t *checksums) {
    return rg_file_write(&dataset->file,
                         dataset->header.checksums_at + tiles.first * sizeof *checksums, checksums,
                         tiles.count * sizeof *checksums);
}

randgrid_status rg_dataset_mark_tiles(const rg_dataset *dataset, const rg_run_list *tiles,
                                      rg_tile_mark mark) {
    uint8_t marks[RECORDS_AT_ONCE];
    memset(marks, (int)mark, sizeof marks);
    for (rg_run_walk walk = rg_run_list_walk(tiles, (rg_run){0, tiles->total}); walk.left > 0;) {
        const rg_run run = rg_run_walk_next_run(&walk, RECORDS_AT_ONCE);
        RG_TRY(
            rg_file_write(&dataset->file, dataset->header.done_at + run.first, marks, run.count));
    }
    return RANDGRID_OK;
}

randgrid_status rg_dataset_find_tiles(const rg_dataset *dataset, rg_run tiles, rg_tile_mark mark,
                                      rg_run_list *found) {
    const uint8_t last_mark = dataset->header.about.complete ? RG_TILE_DONE : RG_TILE_CHECKED;
    uint8_t bytes[RECORDS_AT_ONCE];
    for (uint64_t tile = tiles.first; tile < rg_run_end(tiles); tile += RECORDS_AT_ONCE) {
        const size_t count = rg_min_u64(RECORDS_AT_ONCE, rg_run_end(tiles) - tile);
        RG_TRY(rg_file_read(&dataset->file, dataset->header.done_at + tile, bytes, count));
        for (size_t k = 0; k < count; k++)
            if ((bytes[k] <= last_mark ? (rg_tile_mark)bytes[k] : RG_TILE_MISSING) == mark)
                RG_TRY(rg_run_list_add(found, (rg_run){tile + k, 1}));
    }
    return RANDGRID_OK;
}

randgrid_status rg_dataset_count_missing(const rg_dataset *dataset, rg_run tiles,
                                         uint64_t *missing) {
    RG_RUN_LIST(list);
    const randgrid_status status = rg_dataset_find_tiles(dataset, tiles, RG_TILE_MISSING, &list);
    *missing = list.total;
    return status;
}

// Reads the tiles' stored checksums. Adds their terms to `sum` and, unless `hasher` is NULL, their
// bytes to the hasher.
static randgrid_status add_checksums(const rg_dataset *dataset, rg_run tiles, rg_hasher *hasher,
                                     uint64_t *sum) {
    uint64_t checksums[RECORDS_AT_ONCE];
    for (uint64_t tile = tiles.first; tile < rg_run_end(tiles); tile += RECORDS_AT_ONCE) {
        const rg_run piece = rg_overlap(tiles, (rg_run){tile, RECORDS_AT_ONCE});
        RG_TRY(rg_dataset_read_checksums(dataset, piece, checksums));
        if (hasher)
            rg_hasher_add(hasher, checksums, piece.count * sizeof *checksums);
        for (size_t k = 0; k < piece.count; k++)
            *sum += rg_tile_term(tile + k, checksums[k]);
    }
    return RANDGRID_OK;
}

randgrid_status rg_dataset_add_terms(const rg_dataset *dataset, const rg_run_list *tiles,
                                     uint64_t *sum) {
    for (size_t k = 0; k < tiles->length; k++)
        RG_TRY(add_checksums(dataset, tiles->runs[k], NULL, sum));
    return RANDGRID_OK;
}

static randgrid_status read_digest(const rg_dataset *dataset, rg_digest *digest, uint64_t *sum) {
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    rg_file_drop_cache(&dataset->file);
    RG_TRY(add_checksums(dataset, rg_all_tiles(dataset), &hasher, sum));
    *digest = rg_hasher_digest(&hasher);
    return RANDGRID_OK;
}

randgrid_status rg_dataset_digest(const rg_dataset *dataset, const rg_team *team,
                                  rg_digest *digest) {
    uint64_t unused = 0;
    return rg_team_broadcast(team,
                             rg_leads(team) ? read_digest(dataset, digest, &unused) : RANDGRID_OK,
                             digest, sizeof *digest);
}

static randgrid_status confirm(const rg_dataset *dataset, uint64_t known, rg_digest *digest) {
    uint64_t stored = 0;
    uint64_t missing;
    rg_header again;
    RG_TRY(rg_file_check_name(&dataset->file));
    RG_TRY(rg_header_read(dataset->file.path, dataset->ref.name, &again));
    RG_TRY(read_digest(dataset, digest, &stored));
    RG_TRY(rg_dataset_count_missing(dataset, rg_all_tiles(dataset), &missing));
    if (stored == known && missing == 0 && again.values_at == dataset->header.values_at &&
        rg_recipe_differences(&again.about.recipe, &dataset->header.about.recipe).count == 0)
        return RANDGRID_OK;
    return RG_FAILURE("the records in '%s' are not what the ranks wrote or read: another "
                      "program changed it, or the file system lost a write. Run the command again",
                      dataset->file.path);
}

randgrid_status rg_dataset_confirm(const rg_dataset *dataset, const rg_team *team, uint64_t known,
                                   rg_digest *digest) {
    rg_team_sum(team, &known, 1);
    return rg_team_broadcast(team, rg_leads(team) ? confirm(dataset, known, digest) : RANDGRID_OK,
                             digest, sizeof *digest);
}

// Only the leader reads /done, so the ranks cannot see different marks in it.
randgrid_status rg_list_marked_tiles(const rg_dataset *dataset, const rg_team *team,
                                     rg_tile_mark mark, rg_run_list *marked) {
    const randgrid_status found =
        rg_leads(team) ? rg_dataset_find_tiles(dataset, rg_all_tiles(dataset), mark, marked)
                       : RANDGRID_OK;
    size_t bytes = marked->length * sizeof(rg_run);
    RG_TRY(rg_team_broadcast_allocated(team, found, (void **)&marked->runs, &bytes));
    marked->capacity = marked->length = bytes / sizeof(rg_run);
    marked->total = rg_team_largest(team, marked->total);
    return RANDGRID_OK;
}
