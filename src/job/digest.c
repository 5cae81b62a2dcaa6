#include "job/digest.h"

#include <stdlib.h>

#include "job/visit.h"

// The ranks share a stretch of tiles at a time, so that their checksums fit in memory.
enum { TILES_PER_RANK = 1 << 20 };

static void add_checksums(void *hasher, const void *checksums, size_t count) {
    rg_hasher_add(hasher, checksums, count * sizeof(uint64_t));
}

randgrid_status rg_digest_by_stretches(const rg_team *team, uint64_t tiles, rg_stretch_work *work,
                                       void *context, rg_digest *digest) {
    const uint64_t stretch = (uint64_t)team->size * TILES_PER_RANK;
    uint64_t *checksums = malloc(rg_min_u64(tiles, TILES_PER_RANK) * sizeof *checksums);
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    randgrid_status status = rg_team_agree(team, checksums ? RANDGRID_OK : RG_NO_MEMORY());
    for (uint64_t first = 0; status == RANDGRID_OK && first < tiles; first += stretch) {
        rg_run mine = rg_team_part(team, rg_min_u64(stretch, tiles - first));
        mine.first += first;
        status = rg_team_agree(team, work(context, mine, checksums));
        if (status == RANDGRID_OK)
            rg_team_gather(team, checksums, mine.count, sizeof *checksums, add_checksums, &hasher);
    }
    free(checksums);
    RG_TRY(status);
    *digest = rg_hasher_digest(&hasher);
    return rg_team_broadcast(team, RANDGRID_OK, digest, sizeof *digest);
}

typedef struct {
    rg_backend backend;
    const rg_plan *plan;
    rg_progress progress;
    uint64_t first_tile, *checksums;
} run;

static randgrid_status keep_checksum(void *context, size_t worker, uint64_t tile,
                                     uint64_t checksum) {
    (void)worker;
    const run *self = context;
    self->checksums[tile - self->first_tile] = checksum;
    return RANDGRID_OK;
}

static randgrid_status visit_stretch(void *context, rg_run mine, uint64_t *checksums) {
    run *self = context;
    const rg_run_list list = rg_run_list_of(&mine);
    self->first_tile = mine.first;
    self->checksums = checksums;
    return rg_visit_tiles(
        &self->backend, self->plan, &list,
        &(rg_visitor){.tile = keep_checksum, .context = self, .progress = &self->progress});
}

randgrid_status rg_job_digest(const rg_job *job, const randgrid_recipe *recipe, rg_digest *digest,
                              rg_backend_summary *backends) {
    RG_PLAN(plan);
    run self = {.plan = &plan};
    RG_TRY(rg_backend_choose(job, &self.backend));
    RG_TRY(rg_team_agree(job->team, rg_plan_make(recipe, &plan)));
    rg_summarize_backends(job, &self.backend, &plan, backends);
    self.progress = rg_progress_begin(job, 0, (double)rg_dataset_bytes(&plan.layout));
    const randgrid_status status = rg_digest_by_stretches(job->team, rg_tile_count(&plan.layout),
                                                          visit_stretch, &self, digest);
    rg_progress_end(&self.progress);
    return status;
}
