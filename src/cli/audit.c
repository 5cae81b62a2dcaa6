#include "cli/audit.h"

#include <stdlib.h>
#include <string.h>

randgrid_status rg_audit_open(rg_audit *audit, const rg_request *request, const rg_store *store) {
    const randgrid_recipe *recipe = rg_store_recipe(store);
    *audit = (rg_audit){.store = store,
                        .progress = rg_progress_start(request, recipe, 0),
                        .buffer = malloc(rg_tile_bytes(recipe))};
    return audit->buffer ? RANDGRID_OK : RG_NO_MEMORY();
}

void rg_audit_close(rg_audit *audit) {
    free(audit->buffer);
    rg_run_list_free(&audit->bad);
}

static void count_regenerated(rg_audit *audit, const rg_tile *tile, uint64_t stored_checksum) {
    audit->regenerated++;
    audit->explained += stored_checksum == tile->checksum;
}

static randgrid_status explain(void *context, const rg_tile *tile) {
    rg_audit *audit = context;
    uint64_t stored;
    RG_TRY(rg_store_read_checksums(audit->store, (rg_run){tile->number, 1}, &stored));
    count_regenerated(audit, tile, stored);
    return RANDGRID_OK;
}

// The tile's values are NULL where it was not regenerated.
static randgrid_status examine(void *context, const rg_tile *tile) {
    rg_audit *audit = context;
    const rg_run only = {tile->number, 1};
    uint64_t stored;
    uint64_t undone;
    RG_TRY(rg_store_read_values(audit->store, tile->range, audit->buffer));
    RG_TRY(rg_store_read_checksums(audit->store, only, &stored));
    RG_TRY(rg_store_count_missing(audit->store, only, &undone));
    const bool sound =
        tile->values ? stored == tile->checksum && !memcmp(audit->buffer, tile->values, tile->bytes)
                     : stored == rg_checksum(audit->buffer, tile->bytes);
    rg_progress_add_own(&audit->progress, tile->bytes);
    if (tile->values)
        count_regenerated(audit, tile, stored);
    return sound && !undone ? RANDGRID_OK : rg_run_list_add(&audit->bad, only);
}

randgrid_status rg_audit_tiles(rg_audit *audit, const rg_backend *backend, rg_run tiles) {
    const randgrid_recipe *recipe = rg_store_recipe(audit->store);
    if (backend) {
        const rg_run_list list = rg_run_list_of(&tiles);
        RG_TRY(rg_backend_visit(backend, recipe, &list, false, examine, audit));
        rg_run_list_sort(&audit->bad);
        return RANDGRID_OK;
    }
    for (uint64_t number = tiles.first; number < rg_run_end(tiles); number++) {
        const rg_run range = rg_values_of_tile(recipe, number);
        const rg_tile tile = {
            .number = number, .range = range, .bytes = range.count * rg_value_bytes(recipe)};
        RG_TRY(examine(audit, &tile));
    }
    return RANDGRID_OK;
}

randgrid_status rg_audit_explain_bad(rg_audit *audit, const rg_backend *backend) {
    return rg_backend_visit(backend, rg_store_recipe(audit->store), &audit->bad, false, explain,
                            audit);
}

static randgrid_status rewrite(void *context, const rg_tile *tile) {
    const rg_store *store = ((const rg_audit *)context)->store;
    RG_TRY(rg_file_write(&store->file, rg_store_offset(store, tile->range.first), tile->values,
                         tile->bytes));
    return rg_store_write_checksums(store, (rg_run){tile->number, 1}, &tile->checksum);
}

randgrid_status rg_audit_repair(rg_audit *audit, const rg_backend *backend) {
    const rg_store *store = audit->store;
    if (audit->bad.total == 0)
        return RANDGRID_OK;
    // A faulty GPU would call sound tiles bad, and then spoil them.
    RG_TRY(rg_backend_check_sample(backend, rg_store_recipe(store), audit->bad.runs[0].first));
    RG_TRY(rg_backend_visit(backend, rg_store_recipe(store), &audit->bad, false, rewrite, audit));
    RG_TRY(rg_file_sync(&store->file));
    for (size_t k = 0; k < audit->bad.length; k++)
        RG_TRY(rg_store_mark_done(store, audit->bad.runs[k]));
    return rg_file_sync(&store->file);
}
