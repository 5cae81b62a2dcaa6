#include "job/verify.h"

#include <inttypes.h>
#include <string.h>

#include "base/strings.h"
#include "io/file/lock.h"
#include "io/file/metadata.h"
#include "job/check_tiles.h"
#include "job/write_tiles.h"

typedef struct {
    const rg_job *job;
    const rg_team *team;
    const rg_dataset *dataset;
    rg_verify_settings settings;
    rg_verify_result *result;
    rg_backend backend;
    rg_plan plan;
    rg_tile_findings findings;
} verification;

static bool has_records(const verification *self) { return self->dataset->ref.has_tile_records; }

// Returns what messages call the dataset.
static const char *title_of(const verification *self) {
    const rg_dataset_ref ref = self->dataset->ref;
    return rg_is_main_dataset(ref) ? ref.path : ref.name;
}

static randgrid_status prepare_backend(verification *self) {
    RG_TRY(rg_team_agree(self->team,
                         rg_plan_of_resolved(rg_dataset_recipe(self->dataset), &self->plan)));
    // A quick check makes at most three tiles, which is not worth starting a GPU for.
    if (self->settings.quick && !(self->settings.repair && has_records(self))) {
        self->backend = (rg_backend){.kernels = rg_kernels_available(0), .threads = 1};
        return RANDGRID_OK;
    }
    rg_backend_summary backends;
    RG_TRY(
        rg_backend_choose(self->job, rg_cpu_seconds_for(self->job, &self->plan), &self->backend));
    rg_summarize_backends(self->job, &self->backend, &self->plan, &backends);
    return RANDGRID_OK;
}

// Gives the digest of the tiles' checksums. A dataset with tile records stores those, and they are
// read afterwards. For any other dataset they are collected on the way.
static randgrid_status check_all_tiles(verification *self, rg_digest *digest) {
    const rg_layout *layout = &self->plan.layout;
    rg_run mine = rg_team_part(self->team, rg_tile_count(layout));
    const rg_run_list tiles = rg_run_list_of(&mine);
    rg_progress progress = rg_progress_begin(self->job, 0, (double)rg_dataset_bytes(layout));
    const rg_tile_loop loop = rg_bad_tile_loop(
        &self->findings, &self->backend, self->settings.quick ? NULL : &self->plan, &progress);
    const randgrid_status status = has_records(self)
                                       ? rg_team_agree(self->team, rg_for_each_tile(&loop, &tiles))
                                       : rg_digest_all_tiles(self->team, &loop, digest);
    rg_progress_end(&progress);
    RG_TRY(status);
    rg_run_list_sort(&self->findings.bad);
    self->result->bad_count = self->findings.bad.total;
    rg_team_sum(self->team, &self->result->bad_count, 1);
    if (!has_records(self))
        return RANDGRID_OK;
    return self->result->bad_count == 0
               ? rg_dataset_confirm(self->dataset, self->team, self->findings.sound_sum, digest)
               : rg_dataset_digest(self->dataset, self->team, digest);
}

static void name_bad_tiles(void *context, const void *runs, size_t count) {
    rg_verify_result *result = context;
    for (const rg_run *tiles = runs; count > 0; tiles++, count--)
        for (uint64_t k = 0; k < tiles->count && result->named_count < RG_MAX_NAMED_TILES; k++)
            result->named[result->named_count++] = tiles->first + k;
}

// A quick check still regenerates some tiles, to find out whether the recipe can be trusted. It
// makes the tiles that it is about to rewrite. If the recipe has no checksum, it also makes the
// first, middle and last tiles, since a changed field shows at one end of the dataset or the other.
static randgrid_status regenerate_sample(verification *self, rg_tile_findings *sample) {
    const uint64_t last = rg_tile_count(&self->plan.layout) - 1;
    rg_run ends[] = {{0, 1}, {last / 2, 1}, {last, 1}};
    const rg_run_list tiles = {.runs = ends, .length = RG_LENGTH(ends), .total = RG_LENGTH(ends)};
    if (rg_leads(self->team) && !self->dataset->header.about.has_recipe_checksum)
        RG_TRY(rg_find_bad_tiles(sample, &self->backend, &self->plan, &tiles, NULL));
    if (!self->settings.repair)
        return RANDGRID_OK;
    return rg_find_bad_tiles(sample, &self->backend, &self->plan, &self->findings.bad, NULL);
}

// Decides whether the recipe is what is damaged, in which case a repair would destroy good values.
//
// A stored checksum is trusted if the tile's values have it, or if the digest covers it. A recipe
// with no checksum of its own is in doubt as soon as it fails to give one trusted checksum. A
// recipe with a checksum is in doubt only if it fails for every tile, which would mean that this
// build or this processor computes wrongly.
static randgrid_status check_recipe(verification *self) {
    rg_tile_findings sample = {.dataset = self->dataset};
    const randgrid_status status =
        self->settings.quick ? regenerate_sample(self, &sample) : RANDGRID_OK;
    rg_run_list_free(&sample.bad);
    RG_TRY(rg_team_agree(self->team, status));
    const rg_tile_findings *found = self->settings.quick ? &sample : &self->findings;
    uint64_t counts[] = {found->regenerated,
                         self->result->digest_agrees ? found->unexplained : found->self_consistent};
    rg_team_sum(self->team, counts, RG_LENGTH(counts));
    const uint64_t regenerated = counts[0];
    const uint64_t contradicting = counts[1];
    self->result->recipe_in_doubt =
        contradicting > 0 &&
        (!self->dataset->header.about.has_recipe_checksum || contradicting == regenerated);
    return RANDGRID_OK;
}

static randgrid_status examine(verification *self) {
    rg_verify_result *result = self->result;
    const rg_run_list *bad = &self->findings.bad;
    rg_digest digest;
    RG_TRY(prepare_backend(self));
    RG_TRY(check_all_tiles(self, &digest));
    // A faulty GPU would call sound tiles bad, and a repair would then spoil them.
    RG_TRY(rg_team_agree(self->team,
                         bad->total > 0
                             ? rg_check_gpu_on_tile(&self->backend, &self->plan, bad->runs[0].first)
                             : RANDGRID_OK));
    rg_team_gather(self->team, bad->runs, rg_min_u64(bad->length, RG_MAX_NAMED_TILES),
                   sizeof(rg_run), name_bad_tiles, result);
    result->digest_agrees = strcmp(digest.hex, result->digest.hex) == 0;
    if (has_records(self))
        RG_TRY(check_recipe(self));
    result->examined = true;
    return RANDGRID_OK;
}

static randgrid_status repair(verification *self) {
    const rg_team *team = self->team;
    rg_verify_result *result = self->result;
    const rg_write_settings settings = {self->job, &self->backend,
                                        .checkpoint_seconds = RG_DEFAULT_CHECKPOINT_SECONDS};
    rg_write_order order = {&self->plan, self->dataset, &self->findings.bad, 0};
    rg_write_tally tally = {.tiles_done = rg_tile_count(&self->plan.layout) - result->bad_count};
    rg_digest digest;
    if (result->bad_count > 0)
        RG_TRY(rg_write_tiles(&settings, &order, 1, &tally));
    RG_TRY(
        rg_dataset_confirm(self->dataset, team, self->findings.sound_sum + order.written, &digest));
    result->digest_agrees = strcmp(digest.hex, result->digest.hex) == 0;
    if (!result->digest_agrees && self->settings.quick)
        return RG_MISMATCH(
            "the digest of '%s' does not match its checksums: repair it without --quick",
            title_of(self));
    // Every tile is now known to be right, so it is the stored digest that is wrong.
    if (!result->digest_agrees)
        RG_TRY(RG_ON_LEADER(
            team, rg_metadata_set_digest(&self->dataset->file, self->dataset->ref.name, &digest)));
    result->digest = digest;
    result->digest_agrees = result->repaired = true;
    result->recipe_in_doubt = false;
    return RANDGRID_OK;
}

static randgrid_status report_damage(const verification *self) {
    const uint64_t bad = self->result->bad_count;
    if (bad > 0)
        rg_set_error("'%s' is damaged: %" PRIu64 " bad tile%s among %" PRIu64, title_of(self), bad,
                     rg_plural(bad), rg_tile_count(&self->plan.layout));
    else
        rg_set_error("'%s' is damaged: its digest %s", title_of(self),
                     has_records(self) ? "does not match its checksums"
                                       : "is not that of its values");
    if (has_records(self))
        return RG_MISMATCH("%s. --repair %s", rg_error_message(),
                           bad > 0 ? "rewrites bad tiles" : "mends it");
    if (self->settings.repair)
        return RG_MISMATCH("%s. --repair changes only a dataset that is as `generate` wrote it",
                           rg_error_message());
    return RANDGRID_MISMATCH;
}

static randgrid_status examine_and_conclude(verification *self) {
    const rg_verify_settings settings = self->settings;
    const rg_verify_result *result = self->result;
    RG_TRY(examine(self));
    if (result->recipe_in_doubt && (!settings.force || settings.quick))
        return RG_MISMATCH(
            "'%s' %s: the recipe in its attributes does not give values that its checksums "
            "vouch for, so the attributes may be what is damaged. If the recipe is right, "
            "--repair --force without --quick rewrites the values",
            title_of(self), settings.repair ? "was not repaired" : "is damaged");
    if (result->bad_count == 0 && result->digest_agrees)
        return RANDGRID_OK;
    return settings.repair && has_records(self) ? repair(self) : report_damage(self);
}

randgrid_status rg_verify_dataset(const rg_job *job, const rg_dataset *dataset,
                                  rg_verify_settings settings, rg_verify_result *result) {
    *result = (rg_verify_result){.recipe = *rg_dataset_recipe(dataset),
                                 .digest = dataset->header.about.digest};
    RG_TRY(rg_team_agree(job->team, rg_dataset_check_complete(dataset)));
    verification self = {job,      job->team, dataset,
                         settings, result,    .findings = {.dataset = dataset}};
    const randgrid_status status = examine_and_conclude(&self);
    rg_run_list_free(&self.findings.bad);
    rg_plan_release(&self.plan);
    return status;
}

// The header is read first, so that a wrong path gets its own message and not one about a lock.
static randgrid_status lock_file(rg_lock *lock, rg_dataset_ref ref) {
    rg_header header;
    RG_TRY(rg_header_read(ref.path, ref.name, &header));
    return rg_lock_take(lock, ref.path);
}

randgrid_status rg_job_verify(const rg_job *job, rg_dataset_ref ref, rg_verify_settings settings,
                              rg_verify_result *result) {
    const bool will_write = settings.repair && ref.has_tile_records;
    rg_lock lock = {0};
    rg_dataset dataset = RG_NO_DATASET;
    result->examined = false;
    randgrid_status status =
        will_write ? RG_ON_LEADER(job->team, lock_file(&lock, ref)) : RANDGRID_OK;
    if (status == RANDGRID_OK)
        status = rg_dataset_open(&dataset, job->team, ref, will_write);
    if (status == RANDGRID_OK)
        status = rg_verify_dataset(job, &dataset, settings, result);
    rg_dataset_close(&dataset);
    rg_lock_release(&lock);
    return status;
}

// Computes a study's digest from the digests that its variables record.
static randgrid_status digest_of_variables(const char *path, const rg_dataset_list *list,
                                           rg_digest *digest) {
    rg_digest digests[RANDGRID_MAX_VARIABLES];
    size_t count = 0;
    RG_EACH_NAME (name, list->names)
        if (count < list->study.count) {
            RG_DATASET(dataset);
            RG_TRY(rg_dataset_open(&dataset, NULL, rg_listed_dataset(list, path, name), false));
            digests[count++] = dataset.header.about.digest;
        }
    *digest = rg_study_digest(&list->study, digests);
    return RANDGRID_OK;
}

static randgrid_status repair_study_digest(const char *path, const rg_digest *digest) {
    rg_lock lock = {0};
    rg_file file = RG_NO_FILE;
    randgrid_status status = rg_lock_take(&lock, path);
    if (status == RANDGRID_OK)
        status = rg_file_open(&file, path, true);
    if (status == RANDGRID_OK)
        status = rg_metadata_set_digest(&file, NULL, digest);
    rg_file_close(&file);
    rg_lock_release(&lock);
    return status;
}

static randgrid_status verify_study(const char *path, const rg_dataset_list *list, bool repair,
                                    rg_digest *digest) {
    RG_TRY(digest_of_variables(path, list, digest));
    if (strcmp(digest->hex, list->study.digest.hex) == 0)
        return RANDGRID_OK;
    const bool can_repair = list->with_records.count >= list->study.count;
    if (repair && can_repair)
        return repair_study_digest(path, digest);
    return RG_MISMATCH("'%s' is damaged: its digest is not that of its variables%s", path,
                       can_repair ? ". --repair mends it" : "");
}

randgrid_status rg_job_verify_study(const rg_job *job, const char *path,
                                    const rg_dataset_list *list, bool repair, rg_digest *digest) {
    return RG_ON_LEADER(job->team, verify_study(path, list, repair, digest));
}
