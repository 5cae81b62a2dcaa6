#include "job/check_tiles.h"

#include <math.h>

#include "base/system.h"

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

// The kept tiles are checked in batches, and after each the ranks agree on whether to go on.
// Batches double in size until one takes a fair part of the time between checkpoints, or
// LONGEST_BATCH_SECONDS.
enum { FIRST_BATCH = 16, LARGEST_BATCH = 1 << 18, LONGEST_BATCH_SECONDS = 5 };

// What the ranks add up after each batch.
enum { UNFINISHED, STOPPING, BAD_TILES, CHECKPOINT_DUE, VOTES };

// Collective. The leader marks every rank's tiles.
static randgrid_status mark_tiles(const rg_team *team, const rg_dataset *dataset,
                                  const rg_run_list *mine, rg_tile_mark mark) {
    RG_RUN_LIST(all);
    RG_TRY(rg_team_gather_runs(team, mine, &all));
    return RG_ON_LEADER(team, rg_dataset_mark_tiles(dataset, &all, mark));
}

// Bad tiles are marked as missing, so that the next run makes them without reading them again.
static randgrid_status record_findings(const rg_team *team, const rg_tile_findings *findings) {
    RG_TRY(mark_tiles(team, findings->dataset, findings->sound, RG_TILE_CHECKED));
    RG_TRY(mark_tiles(team, findings->dataset, &findings->bad, RG_TILE_MISSING));
    rg_run_list_free(findings->sound);
    return RG_ON_LEADER(team, rg_file_sync(&findings->dataset->file));
}

static randgrid_status check_batch(const rg_backend *backend, const rg_plan *plan,
                                   const rg_run_list *mine, rg_run positions,
                                   rg_tile_findings *findings, rg_progress *progress) {
    RG_RUN_LIST(batch);
    RG_TRY(rg_run_list_add_part(&batch, mine, positions));
    const randgrid_status status = rg_find_bad_tiles(findings, backend, plan, &batch, progress);
    rg_run_list_sort(findings->sound);
    return status;
}

static randgrid_status check_in_batches(const rg_write_settings *settings, const rg_plan *plan,
                                        const rg_run_list *mine, rg_tile_findings *findings,
                                        rg_progress *progress) {
    const rg_team *team = settings->job->team;
    const double batch_seconds = fmin(settings->checkpoint_seconds / 4, LONGEST_BATCH_SECONDS);
    double last_checkpoint = rg_now();
    for (uint64_t first = 0, size = FIRST_BATCH;;) {
        const double started = rg_now();
        const rg_run positions = {first, rg_min_u64(size, mine->total - first)};
        const randgrid_status status =
            check_batch(settings->backend, plan, mine, positions, findings, progress);
        RG_TRY(rg_team_agree(team, status == RG_STOPPED ? RANDGRID_OK : status));
        first += positions.count;
        if (rg_now() - started < batch_seconds)
            size = rg_min_u64(2 * size, LARGEST_BATCH);
        uint64_t votes[VOTES] = {[UNFINISHED] = findings->regenerated < mine->total,
                                 [STOPPING] = rg_check_stop() == RG_STOPPED,
                                 [BAD_TILES] = findings->bad.total,
                                 [CHECKPOINT_DUE] =
                                     rg_now() - last_checkpoint >= settings->checkpoint_seconds};
        rg_team_sum(team, votes, VOTES);
        // A finished check needs no checkpoint if it is the job's last step. But the job could be
        // stopped while it makes bad tiles again, or checks a study's next variable.
        const bool needs_checkpoint =
            votes[UNFINISHED] ? votes[STOPPING] || votes[CHECKPOINT_DUE]
                              : votes[BAD_TILES] > 0 || !rg_is_main_dataset(findings->dataset->ref);
        if (needs_checkpoint) {
            RG_TRY(record_findings(team, findings));
            last_checkpoint = rg_now();
        }
        if (!votes[UNFINISHED] || votes[STOPPING])
            return votes[UNFINISHED] ? RG_STOPPED : RANDGRID_OK;
    }
}

static randgrid_status add_terms_of_checked_tiles(const rg_dataset *dataset, uint64_t *sum) {
    RG_RUN_LIST(checked);
    RG_TRY(rg_dataset_find_tiles(dataset, rg_all_tiles(dataset), RG_TILE_CHECKED, &checked));
    return rg_dataset_add_terms(dataset, &checked, sum);
}

randgrid_status rg_check_kept_tiles(const rg_write_settings *settings, const rg_plan *plan,
                                    const rg_run_list *mine, rg_tile_findings *findings,
                                    rg_progress *progress) {
    const rg_team *team = settings->job->team;
    const rg_dataset *dataset = findings->dataset;
    rg_file_drop_cache(&dataset->file);
    RG_TRY(RG_ON_LEADER(team, add_terms_of_checked_tiles(dataset, &findings->sound_sum)));
    RG_RUN_LIST(sound_tiles);
    findings->sound = &sound_tiles;
    const randgrid_status status = check_in_batches(settings, plan, mine, findings, progress);
    findings->sound = NULL;
    return status;
}

randgrid_status rg_clear_check_marks(const rg_dataset *dataset) {
    RG_RUN_LIST(checked);
    RG_TRY(rg_dataset_find_tiles(dataset, rg_all_tiles(dataset), RG_TILE_CHECKED, &checked));
    RG_TRY(rg_dataset_mark_tiles(dataset, &checked, RG_TILE_DONE));
    return checked.total > 0 ? rg_file_sync(&dataset->file) : RANDGRID_OK;
}
