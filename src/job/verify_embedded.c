#include "job/verify_embedded.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "job/digest.h"
#include "job/sweep.h"

typedef struct {
    const rg_open_dataset *stored;
    rg_layout layout;
    void *values; // a tile's
    rg_run_list bad;
} run;

static randgrid_status compare_tile(void *context, const rg_tile *tile) {
    run *self = context;
    RG_TRY(rg_transfer_in(self->stored, tile->range, self->values));
    if (memcmp(self->values, tile->values, tile->range.count * self->layout.value_bytes) == 0)
        return RANDGRID_OK;
    return rg_run_list_add(&self->bad, (rg_run){tile->number, 1});
}

static randgrid_status compare_with_recipe(const rg_job *job, run *self, rg_digest *digest) {
    rg_backend backend;
    rg_backend_summary backends;
    RG_PLAN(plan);
    RG_TRY(rg_backend_choose(job, &backend));
    RG_TRY(rg_team_agree(job->team, rg_plan_make(self->stored->recipe, &plan)));
    rg_summarize_backends(job, &backend, &plan, &backends);
    return rg_sweep_tiles(&(rg_sweep){job, &backend, &plan, compare_tile, self}, digest);
}

static randgrid_status hash_stretch(void *context, rg_run mine, uint64_t *checksums) {
    const run *self = context;
    for (uint64_t k = 0; k < mine.count; k++) {
        const rg_run range = rg_values_of_tile(&self->layout, mine.first + k);
        RG_TRY(rg_transfer_in(self->stored, range, self->values));
        checksums[k] = rg_checksum(self->values, range.count * self->layout.value_bytes);
    }
    return RANDGRID_OK;
}

static randgrid_status examine(const rg_job *job, run *self, bool quick, rg_verify_result *result) {
    const uint64_t tiles = rg_tile_count(&self->layout);
    rg_digest digest;
    RG_TRY(rg_team_agree(job->team, self->values ? RANDGRID_OK : RG_NO_MEMORY()));
    RG_TRY(quick ? rg_digest_by_stretches(job->team, tiles, hash_stretch, self, &digest)
                 : compare_with_recipe(job, self, &digest));
    rg_run_list_sort(&self->bad);
    rg_name_bad_tiles(job->team, &self->bad, result);
    result->digest_agrees = strcmp(digest.hex, result->digest.hex) == 0;
    result->examined = true;
    if (result->bad_count > 0)
        return RG_FAIL(RANDGRID_MISMATCH, "'%s' is damaged: %" PRIu64 " bad tile%s among %" PRIu64,
                       self->stored->name, result->bad_count, rg_plural(result->bad_count), tiles);
    return result->digest_agrees
               ? RANDGRID_OK
               : RG_FAIL(RANDGRID_MISMATCH, "'%s' is damaged: its digest is not that of its values",
                         self->stored->name);
}

randgrid_status rg_verify_embedded(const rg_job *job, const rg_open_dataset *stored,
                                   const rg_digest *digest, bool quick, rg_verify_result *result) {
    run self = {.stored = stored, .layout = rg_layout_of(stored->recipe)};
    *result = (rg_verify_result){.recipe = *stored->recipe, .digest = *digest};
    self.values = malloc(rg_tile_bytes(&self.layout));
    const randgrid_status status = examine(job, &self, quick, result);
    free(self.values);
    rg_run_list_free(&self.bad);
    return status;
}
