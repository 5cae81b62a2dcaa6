#include "io/file/store.h"

#include <string.h>
#include <sys/stat.h>

#include "io/catalogue.h"
#include "io/file/same_file.h"
#include "mpi/recipes.h"
#include "recipe/encoding.h"

enum { PIECE = 8192 }; // tiles

// If the name has led to one file all along, that is the file that every rank opened.
static randgrid_status check_not_replaced(const rg_store *store) {
    struct stat facts;
    if (stat(store->file.path, &facts) != 0)
        return rg_system_failure("open", store->file.path);
    if (facts.st_ino != store->header.inode)
        return RG_FAILURE("'%s' was replaced while it was being opened", store->file.path);
    return RANDGRID_OK;
}

randgrid_status rg_store_open(rg_store *store, const rg_team *team, const char *path,
                              bool to_write) {
    *store = (rg_store){.file = RG_NO_FILE};
    RG_TRY(rg_header_broadcast(
        team, rg_leads(team) ? rg_header_read(path, &store->header) : RANDGRID_OK, &store->header));
    RG_TRY(rg_check_same_file(team, path));
    RG_TRY(rg_team_agree(team, rg_file_open(&store->file, path, to_write)));
    return rg_team_broadcast(team, rg_leads(team) ? check_not_replaced(store) : RANDGRID_OK, NULL,
                             0);
}

randgrid_status rg_store_open_whole(rg_store *store, const rg_team *team, const char *path,
                                    bool to_write) {
    RG_TRY(rg_store_open(store, team, path, to_write));
    if (store->header.about.complete)
        return RANDGRID_OK;
    return RG_FAILURE("'%s' is not complete: 'randgrid info' shows its progress and how to go on",
                      path);
}

static randgrid_status open_embedded(rg_store *store, const char *path) {
    rg_description *about = &store->header.about;
    RG_TRY(rg_file_open(&store->file, path, false));
    RG_HANDLE file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT); // open while its dataset is
    if (file < 0)
        return rg_hdf5_failure("open", path);
    RG_TRY(rg_catalogue_open(file, store->embedded.name, &store->embedded.values, about));
    store->header.layout = rg_layout_of(&about->recipe);
    return about->complete ? RANDGRID_OK
                           : RG_FAILURE("'%s' in '%s' is not complete", store->embedded.name, path);
}

randgrid_status rg_store_open_embedded(rg_store *store, const rg_team *team, const char *path,
                                       const char *name) {
    *store = (rg_store){.file = RG_NO_FILE,
                        .embedded = {H5I_INVALID_HID, &store->header.about.recipe, name}};
    RG_TRY(rg_check_same_file(team, path));
    RG_TRY(rg_team_agree(team, open_embedded(store, path)));
    return rg_team_check_same_recipe(team, &store->header.about.recipe);
}

void rg_store_close(rg_store *store) {
    if (store->embedded.name)
        rg_hdf5_release(&store->embedded.values);
    rg_file_close(&store->file);
}

randgrid_status rg_store_read_values(const rg_store *store, rg_run range, void *values) {
    if (store->embedded.name)
        return rg_transfer_in(&store->embedded, range, values);
    return rg_file_read(&store->file, rg_store_offset(store, range.first), values,
                        range.count * store->header.layout.value_bytes);
}

randgrid_status rg_store_read_checksums(const rg_store *store, rg_run tiles, uint64_t *checksums) {
    return rg_file_read(&store->file, store->header.checksums_at + tiles.first * sizeof *checksums,
                        checksums, tiles.count * sizeof *checksums);
}

randgrid_status rg_store_write_checksums(const rg_store *store, rg_run tiles,
                                         const uint64_t *checksums) {
    return rg_file_write(&store->file, store->header.checksums_at + tiles.first * sizeof *checksums,
                         checksums, tiles.count * sizeof *checksums);
}

randgrid_status rg_store_mark(const rg_store *store, rg_run tiles, rg_tile_mark mark) {
    uint8_t marks[PIECE];
    memset(marks, (int)mark, sizeof marks);
    for (uint64_t tile = tiles.first; tile < rg_run_end(tiles); tile += PIECE)
        RG_TRY(rg_file_write(&store->file, store->header.done_at + tile, marks,
                             rg_min_u64(PIECE, rg_run_end(tiles) - tile)));
    return RANDGRID_OK;
}

randgrid_status rg_store_find(const rg_store *store, rg_run tiles, rg_tile_mark mark,
                              rg_run_list *found) {
    const uint8_t last_mark = store->header.about.complete ? RG_TILE_DONE : RG_TILE_CHECKED;
    uint8_t bytes[PIECE];
    for (uint64_t tile = tiles.first; tile < rg_run_end(tiles); tile += PIECE) {
        const size_t count = rg_min_u64(PIECE, rg_run_end(tiles) - tile);
        RG_TRY(rg_file_read(&store->file, store->header.done_at + tile, bytes, count));
        for (size_t k = 0; k < count; k++)
            if ((bytes[k] <= last_mark ? (rg_tile_mark)bytes[k] : RG_TILE_MISSING) == mark)
                RG_TRY(rg_run_list_add(found, (rg_run){tile + k, 1}));
    }
    return RANDGRID_OK;
}

randgrid_status rg_store_count_missing(const rg_store *store, rg_run tiles, uint64_t *missing) {
    rg_run_list list = {0};
    const randgrid_status status = rg_store_find(store, tiles, RG_TILE_MISSING, &list);
    *missing = list.total;
    rg_run_list_free(&list);
    return status;
}

// `hasher` may be NULL.
static randgrid_status add_checksums(const rg_store *store, rg_run tiles, rg_hasher *hasher,
                                     uint64_t *sum) {
    uint64_t checksums[PIECE];
    for (uint64_t tile = tiles.first; tile < rg_run_end(tiles); tile += PIECE) {
        const rg_run piece = rg_overlap(tiles, (rg_run){tile, PIECE});
        RG_TRY(rg_store_read_checksums(store, piece, checksums));
        if (hasher)
            rg_hasher_add(hasher, checksums, piece.count * sizeof *checksums);
        for (size_t k = 0; k < piece.count; k++)
            *sum += rg_tile_term(tile + k, checksums[k]);
    }
    return RANDGRID_OK;
}

randgrid_status rg_store_add_terms(const rg_store *store, const rg_run_list *tiles, uint64_t *sum) {
    for (size_t k = 0; k < tiles->length; k++)
        RG_TRY(add_checksums(store, tiles->runs[k], NULL, sum));
    return RANDGRID_OK;
}

static randgrid_status read_digest(const rg_store *store, rg_digest *digest, uint64_t *sum) {
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    rg_file_drop_cache(&store->file);
    RG_TRY(add_checksums(store, (rg_run){0, rg_tile_count(&store->header.layout)}, &hasher, sum));
    *digest = rg_hasher_digest(&hasher);
    return RANDGRID_OK;
}

randgrid_status rg_store_digest(const rg_store *store, const rg_team *team, rg_digest *digest) {
    uint64_t unused = 0;
    return rg_team_broadcast(team,
                             rg_leads(team) ? read_digest(store, digest, &unused) : RANDGRID_OK,
                             digest, sizeof *digest);
}

static randgrid_status confirm(const rg_store *store, uint64_t known, rg_digest *digest) {
    uint64_t stored = 0;
    uint64_t missing;
    rg_header again;
    RG_TRY(rg_file_check_name(&store->file));
    RG_TRY(rg_header_read(store->file.path, &again));
    RG_TRY(read_digest(store, digest, &stored));
    RG_TRY(
        rg_store_count_missing(store, (rg_run){0, rg_tile_count(&store->header.layout)}, &missing));
    if (stored == known && missing == 0 && again.values_at == store->header.values_at &&
        rg_recipe_differences(&again.about.recipe, &store->header.about.recipe).count == 0)
        return RANDGRID_OK;
    return RG_FAILURE("the records in '%s' are not what the ranks wrote or read: another "
                      "program changed it, or the file system lost a write. Run the command again",
                      store->file.path);
}

randgrid_status rg_store_confirm(const rg_store *store, const rg_team *team, uint64_t known,
                                 rg_digest *digest) {
    rg_team_sum(team, &known, 1);
    return rg_team_broadcast(team, rg_leads(team) ? confirm(store, known, digest) : RANDGRID_OK,
                             digest, sizeof *digest);
}
