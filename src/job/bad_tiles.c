#include "job/bad_tiles.h"

static randgrid_status record_tile(rg_tile_findings *findings, const rg_tile *tile, bool matches) {
    const rg_run only = {tile->number, 1};
    uint64_t missing = 0;
    if (findings->dataset->ref.has_tile_records)
        RG_TRY(rg_dataset_count_missing(findings->dataset, only, &missing));
    if (!matches || missing)
        return rg_run_list_add(&findings->bad, only);
    findings->sound_sum += rg_tile_term(tile->number, tile->checksum);
    return findings->sound ? rg_run_list_add(findings->sound, only) : RANDGRID_OK;
}

// A dataset without tile records has no checksum to compare, so the tile's own is left in place.
static randgrid_status read_stored_checksum(const rg_dataset *dataset, const rg_tile *tile,
                                            uint64_t *stored) {
    *stored = tile->checksum;
    if (!dataset->ref.has_tile_records)
        return RANDGRID_OK;
    return rg_dataset_read_checksums(dataset, (rg_run){tile->number, 1}, stored);
}

static randgrid_status check_regenerated_tile(void *context, const rg_tile *tile) {
    rg_tile_findings *findings = context;
    uint64_t stored;
    RG_TRY(read_stored_checksum(findings->dataset, tile, &stored));
    findings->regenerated++;
    if (stored != tile->checksum) {
        uint64_t of_stored_values = tile->checksum;
        if (tile->differs)
            RG_TRY(rg_dataset_hash_tile(findings->dataset, tile->number, &of_stored_values));
        findings->unexplained++;
        findings->self_consistent += stored == of_stored_values;
    }
    return record_tile(findings, tile, !tile->differs && stored == tile->checksum);
}

static randgrid_status check_hashed_tile(void *context, const rg_tile *tile) {
    rg_tile_findings *findings = context;
    uint64_t stored;
    RG_TRY(read_stored_checksum(findings->dataset, tile, &stored));
    return record_tile(findings, tile, stored == tile->checksum);
}

rg_tile_loop rg_bad_tile_loop(rg_tile_findings *findings, const rg_backend *backend,
                              const rg_plan *plan, rg_progress *progress) {
    return (rg_tile_loop){.layout = &findings->dataset->header.layout,
                          .plan = plan,
                          .backend = backend,
                          .stored = findings->dataset,
                          .use = plan ? check_regenerated_tile : check_hashed_tile,
                          .context = findings,
                          .progress = progress};
}

randgrid_status rg_find_bad_tiles(rg_tile_findings *findings, const rg_backend *backend,
                                  const rg_plan *plan, const rg_run_list *tiles,
                                  rg_progress *progress) {
    const rg_tile_loop loop = rg_bad_tile_loop(findings, backend, plan, progress);
    const randgrid_status status = rg_for_each_tile(&loop, tiles);
    rg_run_list_sort(&findings->bad);
    return status;
}
