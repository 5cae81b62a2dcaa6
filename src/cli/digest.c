// randgrid digest: the digest that a dataset's file would have.
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "cli/cpu_checksums.h"
#include "cli/describe.h"
#include "cli/progress.h"
#include "cli/recipe_options.h"
#include "cli/roster.h"
#include "io/checksum.h"

// The ranks share a stretch of tiles at a time, so that their checksums fit in memory.
enum { TILES_PER_RANK = 1 << 20 };

typedef struct {
    const rg_request *request;
    rg_backend backend;
    rg_hasher hasher;
    rg_progress progress;
    rg_run mine;
    uint64_t *checksums;
} job;

static randgrid_status keep_checksum(void *context, const rg_tile *tile) {
    job *self = context;
    self->checksums[tile->number - self->mine.first] = tile->checksum;
    rg_progress_add_own(&self->progress, tile->bytes);
    return RANDGRID_OK;
}

static randgrid_status find_my_checksums(job *self, const randgrid_recipe *recipe) {
    if (!self->backend.is_gpu)
        return rg_cpu_checksums(&self->backend, recipe, self->mine, &self->progress,
                                self->checksums);
    const rg_run_list list = rg_run_list_of(&self->mine);
    return rg_backend_visit(&self->backend, recipe, &list, false, keep_checksum, self);
}

static void add_checksums(void *hasher, const void *checksums, size_t count) {
    rg_hasher_add(hasher, checksums, count * sizeof(uint64_t));
}

static randgrid_status digest_all(job *self) {
    const rg_team *team = self->request->team;
    const randgrid_recipe *recipe = &self->request->dataset.recipe;
    const uint64_t tiles = rg_tile_count(recipe);
    const uint64_t stretch = (uint64_t)team->size * TILES_PER_RANK;
    RG_TRY(rg_team_agree(team, self->checksums ? RANDGRID_OK : RG_NO_MEMORY()));
    for (uint64_t first = 0; first < tiles; first += stretch) {
        self->mine = rg_team_part(team, rg_smaller(stretch, tiles - first));
        self->mine.first += first;
        RG_TRY(rg_team_agree(team, find_my_checksums(self, recipe)));
        rg_team_gather(team, self->checksums, self->mine.count, sizeof *self->checksums,
                       add_checksums, &self->hasher);
    }
    return RANDGRID_OK;
}

randgrid_status rg_digest_command(rg_request *request) {
    const randgrid_recipe *recipe = &request->dataset.recipe;
    const double started = rg_now();
    job self = {.request = request};
    rg_roster roster;
    if (request->options.sets_from_ranks)
        RG_TRY(rg_take_sets_from_ranks(&request->dataset, (uint64_t)request->team->size));
    RG_TRY(rg_backend_choose(request, &self.backend));
    rg_roster_call(request, &self.backend, recipe, &roster);
    rg_hasher_start(&self.hasher);
    self.progress = rg_progress_start(request, recipe, 0);
    self.checksums = malloc(TILES_PER_RANK * sizeof *self.checksums);
    const randgrid_status status = digest_all(&self);
    free(self.checksums);
    rg_progress_end(&self.progress);
    if (status != RANDGRID_OK || !rg_speaks(request))
        return status;
    const rg_digest digest = rg_hasher_digest(&self.hasher);
    if (!request->options.json) {
        puts(digest.hex);
        return RANDGRID_OK;
    }
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "digest", digest.hex);
    rg_json_dataset(&json, &request->dataset);
    rg_json_roster(&json, &roster);
    rg_json_object(&json, "seconds");
    rg_json_real(&json, "total", rg_now() - started);
    rg_json_end(&json);
    rg_json_end(&json);
    return RANDGRID_OK;
}
