// randgrid verify: is every value what the recipe gives?
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "cli/audit.h"
#include "cli/describe.h"
#include "cli/roster.h"
#include "io/file/lock.h"
#include "io/file/metadata.h"

enum { MOST_NAMED = 1000, MOST_PRINTED = 50 };

typedef struct {
    const rg_request *request;
    const rg_team *team;
    const char *path;
    rg_backend backend;
    rg_lock lock;
    rg_store store;
    rg_audit audit;
    uint64_t bad_count;
    bool digest_agrees; // with the stored checksums
    bool repaired;
    uint64_t named[MOST_NAMED]; // the first bad tiles, on the leader
    size_t named_count;
} job;

static void name_bad_tiles(void *context, const void *items, size_t count) {
    job *self = context;
    for (const rg_run *run = items; count > 0; run++, count--)
        for (uint64_t k = 0; k < run->count && self->named_count < MOST_NAMED; k++)
            self->named[self->named_count++] = run->first + k;
}

static randgrid_status check_digest(job *self, rg_digest *digest) {
    RG_TRY(rg_team_broadcast(
        self->team, rg_leads(self->team) ? rg_store_digest(&self->store, digest) : RANDGRID_OK,
        digest, sizeof *digest));
    self->digest_agrees = strcmp(digest->hex, self->store.header.digest.hex) == 0;
    return RANDGRID_OK;
}

// A look at the file comes first, so that a wrong name gets its own message.
static randgrid_status take_lock(job *self) {
    RG_TRY(rg_header_read(self->path, &self->store.header));
    return rg_lock_take(&self->lock, self->path);
}

static randgrid_status examine(job *self) {
    const rg_options *options = &self->request->options;
    const rg_team *team = self->team;
    rg_digest digest;
    if (options->repair)
        RG_TRY(rg_team_broadcast(team, rg_leads(team) ? take_lock(self) : RANDGRID_OK, NULL, 0));
    RG_TRY(rg_store_open_whole(&self->store, team, self->path, options->repair));
    const randgrid_recipe *recipe = rg_store_recipe(&self->store);
    if (!options->quick || options->repair) {
        rg_roster roster;
        RG_TRY(rg_backend_choose(self->request, &self->backend));
        rg_roster_call(self->request, &self->backend, recipe, &roster);
    }
    randgrid_status status = rg_audit_open(&self->audit, self->request, &self->store);
    if (status == RANDGRID_OK)
        status = rg_audit_tiles(&self->audit, options->quick ? NULL : &self->backend,
                                rg_team_part(team, rg_tile_count(recipe)));
    rg_progress_end(&self->audit.progress);
    RG_TRY(rg_team_agree(team, status));
    const rg_run_list *bad = &self->audit.bad;
    self->bad_count = bad->total;
    rg_team_sum(team, &self->bad_count, 1);
    rg_team_gather(team, bad->runs, rg_smaller(bad->length, MOST_NAMED), sizeof(rg_run),
                   name_bad_tiles, self);
    return check_digest(self, &digest);
}

// If the checksums are intact and the recipe gives none of them, the damage is to the recipe, and
// rewriting the tiles would destroy the data.
static randgrid_status check_recipe_is_intact(job *self) {
    rg_audit *audit = &self->audit;
    if (self->request->options.quick)
        RG_TRY(rg_team_agree(self->team, rg_audit_explain_bad(audit, &self->backend)));
    uint64_t counts[2] = {audit->regenerated, audit->explained};
    rg_team_sum(self->team, counts, 2);
    if (self->digest_agrees && counts[0] > 0 && counts[1] == 0)
        return RG_FAILURE("'%s' was not repaired: the recipe in its attributes does not give its "
                          "checksums, so the attributes may be what is damaged",
                          self->path);
    return RANDGRID_OK;
}

static randgrid_status repair(job *self) {
    const rg_team *team = self->team;
    rg_digest digest;
    RG_TRY(check_recipe_is_intact(self));
    RG_TRY(rg_team_agree(team, rg_audit_repair(&self->audit, &self->backend)));
    RG_TRY(check_digest(self, &digest));
    if (!self->digest_agrees && self->request->options.quick)
        return RG_FAILURE("the digest of '%s' does not match its checksums: repair it without "
                          "--quick",
                          self->path);
    // Every tile is now known to be right, so it is the stored digest that is wrong.
    if (!self->digest_agrees)
        RG_TRY(rg_team_broadcast(
            team, rg_leads(team) ? rg_metadata_seal(self->path, &digest) : RANDGRID_OK, NULL, 0));
    self->store.header.digest = digest;
    self->repaired = true;
    return RANDGRID_OK;
}

static void report_json(const job *self, bool sound) {
    const randgrid_recipe *recipe = rg_store_recipe(&self->store);
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", self->path);
    rg_json_flag(&json, "ok", sound);
    rg_json_flag(&json, "quick", self->request->options.quick);
    rg_json_flag(&json, "repaired", self->repaired);
    rg_json_text(&json, "digest", self->store.header.digest.hex);
    rg_json_flag(&json, "digest_ok", self->digest_agrees || self->repaired);
    rg_json_whole(&json, "tiles", rg_tile_count(recipe));
    rg_json_whole(&json, "bad_tile_count", self->bad_count);
    rg_json_list(&json, "bad_tiles");
    for (size_t k = 0; k < self->named_count; k++) {
        const rg_run blocks =
            rg_blocks_of_values(recipe, rg_values_of_tile(recipe, self->named[k]));
        rg_json_object(&json, NULL);
        rg_json_whole(&json, "tile", self->named[k]);
        rg_json_whole(&json, "first_block", blocks.first);
        rg_json_whole(&json, "last_block", rg_run_end(blocks) - 1);
        rg_json_end(&json);
    }
    rg_json_end(&json);
    rg_json_end(&json);
}

static void report_text(const job *self, bool sound) {
    const rg_options *options = &self->request->options;
    const randgrid_recipe *recipe = rg_store_recipe(&self->store);
    for (size_t k = 0; k < rg_smaller(self->named_count, MOST_PRINTED); k++)
        printf("%s: %s\n", self->repaired ? "repaired" : "bad",
               rg_describe_tiles(recipe, (rg_run){self->named[k], 1}).text);
    if (self->bad_count > MOST_PRINTED)
        printf("and %" PRIu64 " more\n", self->bad_count - MOST_PRINTED);
    if (!sound || options->quiet)
        return;
    printf("%s is %s: every %s\n", self->path, self->repaired ? "repaired" : "sound",
           options->quick ? "tile matches its checksum" : "value matches its recipe");
    rg_report_size(&self->store.header.dataset);
    rg_report_line("digest", "%s", self->store.header.digest.hex);
}

static randgrid_status conclude(job *self) {
    if (self->bad_count == 0 && self->digest_agrees)
        return RANDGRID_OK;
    if (self->request->options.repair)
        return repair(self);
    if (self->bad_count == 0)
        return RG_FAILURE("'%s' is damaged: its digest does not match its checksums. --repair "
                          "mends it",
                          self->path);
    return RG_FAILURE("'%s' is damaged: %" PRIu64 " bad tile%s among %" PRIu64
                      ". --repair rewrites bad tiles",
                      self->path, self->bad_count, rg_plural(self->bad_count),
                      rg_tile_count(rg_store_recipe(&self->store)));
}

randgrid_status rg_verify(rg_request *request) {
    job self = {.request = request,
                .team = request->team,
                .path = request->options.file,
                .store = {.file = RG_NO_FILE}};
    randgrid_status status = examine(&self);
    if (status == RANDGRID_OK) {
        status = conclude(&self);
        if (rg_speaks(request))
            (request->options.json ? report_json : report_text)(&self, status == RANDGRID_OK);
    }
    rg_audit_close(&self.audit);
    rg_store_close(&self.store);
    rg_lock_release(&self.lock);
    return status;
}
