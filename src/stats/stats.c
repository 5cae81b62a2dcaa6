#include "stats/stats.h"

static randgrid_status judge(const char *path, rg_stats_result *result) {
    rg_stats_tests_run(&result->recipe, &result->expected_stats, &result->sample, &result->tests);
    result->examined = true;
    if (result->tests.flag_count == 0)
        return RANDGRID_OK;
    return RG_FAILURE("'%s' looks damaged: 'randgrid verify' finds the bad tiles", path);
}

static randgrid_status examine(const rg_job *job, const rg_store *store, rg_stats_result *result) {
    const rg_team *team = job->team;
    RG_PLAN(plan);
    result->recipe = store->header.about.recipe;
    RG_TRY(rg_team_agree(team, rg_plan_make(&result->recipe, &plan)));
    rg_expected_stats_of(&result->recipe, &plan, &result->expected_stats);
    RG_TRY(rg_sample_stats_compute(job, store, &result->expected_stats, &result->sample));
    return rg_team_broadcast(team, rg_leads(team) ? judge(store->file.path, result) : RANDGRID_OK,
                             NULL, 0);
}

randgrid_status rg_job_stats(const rg_job *job, const char *path, const char *embedded,
                             rg_stats_result *result) {
    rg_store store;
    result->examined = false;
    randgrid_status status = embedded ? rg_store_open_embedded(&store, job->team, path, embedded)
                                      : rg_store_open_whole(&store, job->team, path, false);
    if (status == RANDGRID_OK)
        status = examine(job, &store, result);
    rg_store_close(&store);
    return status;
}
