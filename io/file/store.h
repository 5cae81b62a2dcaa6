// One rank's direct access to a checked file's tiles, /checksums and /done, always in pieces.
#pragma once

#include "base/run_list.h"
#include "io/file/header.h"
#include "io/file/plain.h"
#include "io/transfer.h"
#include "mpi/team.h"

typedef struct {
    rg_file file;
    rg_header header;

    // Named only for a dataset that is embedded in another's file. Its values are read through
    // HDF5, from one thread, and it has no /checksums or /done.
    rg_open_dataset embedded;
} rg_store;

// Collective: the leader reads the header, and every rank opens the file, which must be the same
// for all. `path` must outlive the store, which is to be closed even if this fails.
randgrid_status rg_store_open(rg_store *store, const rg_team *team, const char *path,
                              bool to_write);

// The same, but refuses a file that is not complete.
randgrid_status rg_store_open_whole(rg_store *store, const rg_team *team, const char *path,
                                    bool to_write);

// Collective. A complete dataset `name` in any file, which every rank opens by itself.
randgrid_status rg_store_open_embedded(rg_store *store, const rg_team *team, const char *path,
                                       const char *name);
void rg_store_close(rg_store *store);

static inline const randgrid_recipe *rg_store_recipe(const rg_store *store) {
    return &store->header.about.recipe;
}

static inline uint64_t rg_store_offset(const rg_store *store, uint64_t value) {
    return store->header.values_at + value * store->header.layout.value_bytes;
}

randgrid_status rg_store_read_values(const rg_store *store, rg_run range, void *values);
randgrid_status rg_store_read_checksums(const rg_store *store, rg_run tiles, uint64_t *checksums);
randgrid_status rg_store_write_checksums(const rg_store *store, rg_run tiles,
                                         const uint64_t *checksums);

// A tile's byte in /done. The last occurs only in a partial file: a run that resumed the file has
// read the tile back and found it right, so no later run need do so.
typedef enum { RG_TILE_MISSING = 0, RG_TILE_DONE = 1, RG_TILE_CHECKED = 2 } rg_tile_mark;
randgrid_status rg_store_mark(const rg_store *store, rg_run tiles, rg_tile_mark mark);

// Adds those of `tiles` that have the mark to `found`. Any byte that is no mark counts as missing.
randgrid_status rg_store_find(const rg_store *store, rg_run tiles, rg_tile_mark mark,
                              rg_run_list *found);
randgrid_status rg_store_count_missing(const rg_store *store, rg_run tiles, uint64_t *missing);

// Adds the rg_tile_term of each of these tiles' stored checksums to `sum`.
randgrid_status rg_store_add_terms(const rg_store *store, const rg_run_list *tiles, uint64_t *sum);

// Collective. The digest of the stored checksums, which the leader reads.
randgrid_status rg_store_digest(const rg_store *store, const rg_team *team, rg_digest *digest);

// The same, but fails unless the header still reads as it did, every tile is marked done, and the
// checksums are those that the ranks know. `known` is this rank's sum of rg_tile_term, and each
// tile is in one rank's sum.
randgrid_status rg_store_confirm(const rg_store *store, const rg_team *team, uint64_t known,
                                 rg_digest *digest);
