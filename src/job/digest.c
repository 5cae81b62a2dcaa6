#include "job/digest.h"

#include "job/tile_loop.h"

randgrid_status rg_job_digest(const rg_job *job, const randgrid_recipe *recipe, rg_digest *digest,
                              rg_backend_summary *backends) {
    RG_PLAN(plan);
    rg_backend backend;
    RG_TRY(rg_backend_choose(job, &backend));
    RG_TRY(rg_team_agree(job->team, rg_plan_of_resolved(recipe, &plan)));
    rg_summarize_backends(job, &backend, &plan, backends);
    rg_progress progress = rg_progress_begin(job, 0, (double)rg_dataset_bytes(&plan.layout));
    const rg_tile_loop loop = {
        .layout = &plan.layout, .plan = &plan, .backend = &backend, .progress = &progress};
    const randgrid_status status = rg_digest_all_tiles(job->team, &loop, digest);
    rg_progress_end(&progress);
    return status;
}
