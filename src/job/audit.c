#include "job/audit.h"

#include <stdlib.h>
#include <string.h>

#include "job/visit.h"

typedef struct {
    char stored[RG_PIECE_BYTES];
    bool differs; // in some piece of the tile at hand
} worker_state;

typedef struct {
    rg_audit *audit;
    const rg_store *store;
    worker_state *workers;
} comparison;

static randgrid_status checksum_of_stored(const rg_store *store, uint64_t number, char *buffer,
                                          uint64_t *checksum) {
    const rg_layout *layout = &store->header.layout;
    const rg_run tile = rg_values_of_tile(layout, number);
    const size_t most = RG_PIECE_BYTES / layout->value_bytes;
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    for (uint64_t first = tile.first; first < rg_run_end(tile); first += most) {
        const rg_run piece = rg_overlap(tile, (rg_run){first, most});
        RG_TRY(rg_store_read_values(store, piece, buffer));
        rg_hasher_add(&hasher, buffer, piece.count * layout->value_bytes);
    }
    *checksum = rg_hasher_checksum(&hasher);
    return RANDGRID_OK;
}

static randgrid_status record(rg_audit *audit, const rg_store *store, uint64_t tile,
                              uint64_t checksum, bool matches) {
    uint64_t undone;
    RG_TRY(rg_store_count_missing(store, (rg_run){tile, 1}, &undone));
    if (!matches || undone)
        return rg_run_list_add(&audit->bad, (rg_run){tile, 1});
    audit->sound += rg_tile_term(tile, checksum);
    return audit->sound_tiles ? rg_run_list_add(audit->sound_tiles, (rg_run){tile, 1})
                              : RANDGRID_OK;
}

static randgrid_status compare_piece(void *context, size_t worker, rg_run range,
                                     const char *values) {
    const comparison *self = context;
    worker_state *mine = &self->workers[worker];
    RG_TRY(rg_store_read_values(self->store, range, mine->stored));
    mine->differs |=
        memcmp(mine->stored, values, range.count * self->store->header.layout.value_bytes) != 0;
    return RANDGRID_OK;
}

static randgrid_status judge_tile(void *context, size_t worker, uint64_t tile, uint64_t checksum) {
    const comparison *self = context;
    worker_state *mine = &self->workers[worker];
    const bool differs = mine->differs;
    mine->differs = false;
    uint64_t stored;
    uint64_t own = checksum;
    RG_TRY(rg_store_read_checksums(self->store, (rg_run){tile, 1}, &stored));
    if (differs && stored != checksum)
        RG_TRY(checksum_of_stored(self->store, tile, mine->stored, &own));
    self->audit->regenerated++;
    self->audit->unexplained += stored != checksum;
    self->audit->consistent += stored != checksum && stored == own;
    return record(self->audit, self->store, tile, checksum, !differs && stored == checksum);
}

randgrid_status rg_audit_by_recipe(rg_audit *audit, const rg_store *store,
                                   const rg_backend *backend, const rg_plan *plan,
                                   const rg_run_list *tiles, rg_progress *progress) {
    comparison self = {audit, store,
                       calloc(rg_visit_workers(backend, plan, tiles->total), sizeof(worker_state))};
    if (!self.workers)
        return RG_NO_MEMORY();
    const randgrid_status status = rg_visit_tiles(
        backend, plan, tiles, &(rg_visitor){compare_piece, judge_tile, &self, progress});
    free(self.workers);
    rg_run_list_sort(&audit->bad);
    return status;
}

static randgrid_status check_tile(rg_audit *audit, const rg_store *store, uint64_t tile,
                                  char *buffer) {
    uint64_t stored;
    uint64_t own;
    RG_TRY(checksum_of_stored(store, tile, buffer, &own));
    RG_TRY(rg_store_read_checksums(store, (rg_run){tile, 1}, &stored));
    return record(audit, store, tile, stored, own == stored);
}

randgrid_status rg_audit_by_checksums(rg_audit *audit, const rg_store *store, rg_run tiles,
                                      rg_progress *progress) {
    char *buffer = malloc(RG_PIECE_BYTES);
    randgrid_status status = buffer ? RANDGRID_OK : RG_NO_MEMORY();
    for (uint64_t tile = tiles.first; tile < rg_run_end(tiles) && status == RANDGRID_OK; tile++) {
        status = check_tile(audit, store, tile, buffer);
        rg_progress_add_own(progress, rg_tile_bytes(&store->header.layout));
    }
    free(buffer);
    return status;
}

void rg_audit_free(rg_audit *audit) { rg_run_list_free(&audit->bad); }
