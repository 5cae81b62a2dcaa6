#include "job/digest.h"

#include <stdlib.h>

#include "job/visit.h"

// The ranks share a stretch of tiles at a time, so that their checksums fit in memory.
enum { TILES_PER_RANK = 1 << 20 };

typedef struct {
    rg_backend backend;
    rg_plan plan;
    rg_hasher hasher;
    rg_run mine;
    uint64_t *checksums;
} run;

static randgrid_status keep_checksum(void *context, size_t worker, uint64_t tile,
                                     uint64_t checksum) {
    (void)worker;
    const run *self = context;
    self->checksums[tile - self->mine.first] = checksum;
    return RANDGRID_OK;
}

static void add_checksums(void *hasher, const void *checksums, size_t count) {
    rg_hasher_add(hasher, checksums, count * sizeof(uint64_t));
}

static randgrid_status digest_all(run *self, const rg_team *team, rg_meter *meter) {
    const uint64_t tiles = rg_tile_count(&self->plan.layout);
    const uint64_t stretch = (uint64_t)team->size * TILES_PER_RANK;
    const rg_visitor visitor = {.tile = keep_checksum, .context = self, .meter = meter};
    RG_TRY(rg_team_agree(team, self->checksums ? RANDGRID_OK : RG_NO_MEMORY()));
    for (uint64_t first = 0; first < tiles; first += stretch) {
        self->mine = rg_team_part(team, rg_smaller(stretch, tiles - first));
        self->mine.first += first;
        const rg_run_list list = rg_run_list_of(&self->mine);
        RG_TRY(rg_team_agree(team, rg_visit_tiles(&self->backend, &self->plan, &list, &visitor)));
        rg_team_gather(team, self->checksums, self->mine.count, sizeof *self->checksums,
                       add_checksums, &self->hasher);
    }
    return RANDGRID_OK;
}

randgrid_status rg_job_digest(const rg_job *job, const randgrid_recipe *recipe, rg_digest *digest,
                              rg_census *census) {
    run self;
    RG_TRY(rg_backend_choose(job, &self.backend));
    RG_PLAN(plan);
    RG_TRY(rg_team_agree(job->team, rg_plan_make(recipe, &plan)));
    self.plan = plan;
    rg_census_take(job, &self.backend, &self.plan, census);
    rg_hasher_start(&self.hasher);
    rg_meter meter = rg_meter_begin(job, 0, (double)rg_dataset_bytes(&self.plan.layout));
    self.checksums = malloc(TILES_PER_RANK * sizeof *self.checksums);
    const randgrid_status status = digest_all(&self, job->team, &meter);
    free(self.checksums);
    rg_meter_end(&meter);
    *digest = rg_hasher_digest(&self.hasher);
    return status;
}
