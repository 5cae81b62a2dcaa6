#include "job/verify.h"

#include <inttypes.h>
#include <string.h>

#include "base/units.h"
#include "io/file/lock.h"
#include "io/file/metadata.h"
#include "job/audit.h"
#include "job/census.h"
#include "job/verify_embedded.h"
#include "job/visit.h"
#include "job/write_tiles.h"

typedef struct {
    const rg_job *job;
    const rg_team *team;
    const rg_verify_settings *settings;
    rg_verify_result *result;
    rg_backend backend;
    rg_plan plan;
    rg_lock lock;
    rg_store store;
    rg_audit audit;
} run;

static void take_bad_tiles(void *context, const void *items, size_t count) {
    rg_verify_result *result = context;
    for (const rg_run *tiles = items; count > 0; tiles++, count--)
        for (uint64_t k = 0; k < tiles->count && result->named_count < RG_MAX_NAMED_TILES; k++)
            result->named[result->named_count++] = tiles->first + k;
}

void rg_name_bad_tiles(const rg_team *team, const rg_run_list *bad, rg_verify_result *result) {
    result->bad_count = bad->total;
    rg_team_sum(team, &result->bad_count, 1);
    rg_team_gather(team, bad->runs, rg_min_u64(bad->length, RG_MAX_NAMED_TILES), sizeof(rg_run),
                   take_bad_tiles, result);
}

// A look at the file comes first, so that a wrong name gets its own message.
static randgrid_status take_lock(run *self) {
    RG_TRY(rg_header_read(self->settings->path, &self->store.header));
    return rg_lock_take(&self->lock, self->settings->path);
}

static randgrid_status open_file(run *self) {
    const rg_verify_settings *settings = self->settings;
    const rg_team *team = self->team;
    if (settings->repair)
        RG_TRY(rg_team_broadcast(team, rg_leads(team) ? take_lock(self) : RANDGRID_OK, NULL, 0));
    RG_TRY(rg_store_open_whole(&self->store, team, settings->path, settings->repair));
    self->result->recipe = self->store.header.about.recipe;
    self->result->digest = self->store.header.about.digest;
    RG_TRY(rg_team_agree(team, rg_plan_make(rg_store_recipe(&self->store), &self->plan)));
    if (settings->quick && !settings->repair) { // at most a sample is made
        self->backend.threads = 1;
        self->backend.kernels = rg_kernels_available(0);
        return RANDGRID_OK;
    }
    rg_backend_summary backends;
    RG_TRY(rg_backend_choose(self->job, &self->backend));
    rg_summarize_backends(self->job, &self->backend, &self->plan, &backends);
    return RANDGRID_OK;
}

static randgrid_status find_bad_tiles(run *self) {
    rg_run mine = rg_team_part(self->team, rg_tile_count(&self->plan.layout));
    const rg_run_list tiles = rg_run_list_of(&mine);
    rg_progress progress =
        rg_progress_begin(self->job, 0, (double)rg_dataset_bytes(&self->plan.layout));
    const randgrid_status status =
        self->settings->quick ? rg_audit_by_checksums(&self->audit, &self->store, mine, &progress)
                              : rg_audit_by_recipe(&self->audit, &self->store, &self->backend,
                                                   &self->plan, &tiles, &progress);
    rg_progress_end(&progress);
    RG_TRY(rg_team_agree(self->team, status));
    rg_name_bad_tiles(self->team, &self->audit.bad, self->result);
    return RANDGRID_OK;
}

// What a quick check regenerates after all: the tiles that it is about to rewrite and, where the
// recipe has no checksum, the first, middle and last. A changed field shows at one end or the
// other.
static randgrid_status regenerate_sample(run *self, rg_audit *sample) {
    const uint64_t last = rg_tile_count(&self->plan.layout) - 1;
    rg_run ends[] = {{0, 1}, {last / 2, 1}, {last, 1}};
    const rg_run_list tiles = {.runs = ends, .length = RG_LENGTH(ends), .total = RG_LENGTH(ends)};
    if (rg_leads(self->team) && !self->store.header.about.has_recipe_checksum)
        RG_TRY(rg_audit_by_recipe(sample, &self->store, &self->backend, &self->plan, &tiles, NULL));
    if (!self->settings->repair)
        return RANDGRID_OK;
    return rg_audit_by_recipe(sample, &self->store, &self->backend, &self->plan, &self->audit.bad,
                              NULL);
}

// A stored checksum is sound if its tile has it, or if the digest covers it. Without a checksum of
// its own, the recipe is in doubt as soon as it fails to give a sound one. With one, it takes all
// of them, which would mean that this build or processor computes wrongly.
static randgrid_status weigh_recipe(run *self) {
    rg_audit sample = {0};
    const randgrid_status status =
        self->settings->quick ? regenerate_sample(self, &sample) : RANDGRID_OK;
    rg_audit_free(&sample);
    RG_TRY(rg_team_agree(self->team, status));
    const rg_audit *audit = self->settings->quick ? &sample : &self->audit;
    uint64_t counts[] = {audit->regenerated, audit->unexplained, audit->consistent};
    rg_team_sum(self->team, counts, RG_LENGTH(counts));
    const uint64_t contradicting = self->result->digest_agrees ? counts[1] : counts[2];
    self->result->recipe_in_doubt =
        contradicting > 0 &&
        (!self->store.header.about.has_recipe_checksum || contradicting == counts[0]);
    return RANDGRID_OK;
}

static randgrid_status examine(run *self) {
    rg_verify_result *result = self->result;
    rg_digest digest;
    RG_TRY(open_file(self));
    RG_TRY(find_bad_tiles(self));
    RG_TRY(result->bad_count == 0
               ? rg_store_confirm(&self->store, self->team, self->audit.sound, &digest)
               : rg_store_digest(&self->store, self->team, &digest));
    result->digest_agrees = strcmp(digest.hex, result->digest.hex) == 0;
    return weigh_recipe(self);
}

static randgrid_status rewrite_bad_tiles(run *self, rg_write_tally *tally) {
    const rg_run_list *bad = &self->audit.bad;
    const rg_write_settings settings = {self->job, &self->backend, &self->plan, &self->store,
                                        .checkpoint_seconds = RG_DEFAULT_CHECKPOINT_SECONDS};
    // A faulty GPU would call sound tiles bad, and then spoil them.
    RG_TRY(rg_team_agree(self->team, bad->total ? rg_check_gpu_on_tile(&self->backend, &self->plan,
                                                                       bad->runs[0].first)
                                                : RANDGRID_OK));
    tally->tiles_done = rg_tile_count(&self->plan.layout) - self->result->bad_count;
    return rg_write_tiles(&settings, bad, tally);
}

static randgrid_status repair(run *self) {
    const rg_team *team = self->team;
    rg_verify_result *result = self->result;
    rg_write_tally tally = {0};
    rg_digest digest;
    if (result->bad_count > 0)
        RG_TRY(rewrite_bad_tiles(self, &tally));
    RG_TRY(rg_store_confirm(&self->store, team, self->audit.sound + tally.written, &digest));
    result->digest_agrees = strcmp(digest.hex, result->digest.hex) == 0;
    if (!result->digest_agrees && self->settings->quick)
        return RG_FAILURE(
            "the digest of '%s' does not match its checksums: repair it without --quick",
            self->settings->path);
    // Every tile is now known to be right, so it is the stored digest that is wrong.
    if (!result->digest_agrees)
        RG_TRY(rg_team_broadcast(
            team, rg_leads(team) ? rg_metadata_seal(&self->store.file, &digest) : RANDGRID_OK, NULL,
            0));
    result->digest = digest;
    result->digest_agrees = result->repaired = true;
    result->recipe_in_doubt = false;
    return RANDGRID_OK;
}

static randgrid_status conclude(run *self) {
    const rg_verify_settings *settings = self->settings;
    const rg_verify_result *result = self->result;
    if (result->recipe_in_doubt && (!settings->force || settings->quick))
        return RG_FAILURE(
            "'%s' %s: the recipe in its attributes does not give values that its checksums "
            "vouch for, so the attributes may be what is damaged. If the recipe is right, "
            "--repair --force without --quick rewrites the values",
            settings->path, settings->repair ? "was not repaired" : "is damaged");
    if (result->bad_count == 0 && result->digest_agrees)
        return RANDGRID_OK;
    if (settings->repair)
        return repair(self);
    if (result->bad_count == 0)
        return RG_FAILURE(
            "'%s' is damaged: its digest does not match its checksums. --repair mends it",
            settings->path);
    return RG_FAILURE("'%s' is damaged: %" PRIu64 " bad tile%s among %" PRIu64
                      ". --repair rewrites bad tiles",
                      settings->path, result->bad_count, rg_plural(result->bad_count),
                      rg_tile_count(&self->plan.layout));
}

static randgrid_status verify_own(run *self) {
    RG_TRY(examine(self));
    self->result->examined = true;
    return conclude(self);
}

static randgrid_status verify_embedded(run *self) {
    const rg_verify_settings *settings = self->settings;
    RG_TRY(rg_store_open_embedded(&self->store, self->team, settings->path, settings->embedded));
    const randgrid_status status =
        rg_verify_embedded(self->job, &self->store.embedded, &self->store.header.about.digest,
                           settings->quick, self->result);
    if (status == RANDGRID_MISMATCH && settings->repair)
        rg_set_error("%s. --repair changes only the /values of a file as randgrid wrote it",
                     rg_error_message());
    return status;
}

randgrid_status rg_job_verify(const rg_job *job, const rg_verify_settings *settings,
                              rg_verify_result *result) {
    *result = (rg_verify_result){0};
    run self = {.job = job,
                .team = job->team,
                .settings = settings,
                .result = result,
                .store = {.file = RG_NO_FILE}};
    const randgrid_status status = settings->embedded ? verify_embedded(&self) : verify_own(&self);
    rg_audit_free(&self.audit);
    rg_store_close(&self.store);
    rg_lock_release(&self.lock);
    rg_plan_release(&self.plan);
    return status;
}
