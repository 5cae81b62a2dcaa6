#include "stats/stats.h"

static randgrid_status judge(const char *path, rg_stats_result *result) {
    rg_stats_tests_run(&result->recipe, &result->expected_stats, &result->sample, &result->tests);
    result->examined = true;
    if (result->tests.flag_count == 0)
        return RANDGRID_OK;
    return RG_FAILURE("'%s' looks damaged: 'randgrid verify' finds the bad tiles", path);
}

static randgrid_status examine(const rg_job *job, const rg_dataset *dataset,
                               rg_stats_result *result) {
    const rg_team *team = job->team;
    RG_PLAN(plan);
    result->recipe = dataset->header.about.recipe;
    RG_TRY(rg_team_agree(team, rg_plan_of_resolved(&result->recipe, &plan)));
    rg_expected_stats_of(&result->recipe, &plan, &result->expected_stats);
    RG_TRY(rg_sample_stats_compute(job, dataset, &result->expected_stats, &result->sample));
    return RG_ON_LEADER(team, judge(dataset->file.path, result));
}

randgrid_status rg_job_stats(const rg_job *job, rg_dataset_ref ref, rg_stats_result *result) {
    RG_DATASET(dataset);
    result->examined = false;
    RG_TRY(rg_dataset_open(&dataset, job->team, ref, false));
    RG_TRY(rg_team_agree(job->team, rg_dataset_check_complete(&dataset)));
    return examine(job, &dataset, result);
}
