#include "job/stats.h"

#include <math.h>

#include "distributions/scaling.h"
#include "recipe/plan.h"

static rg_theory theory_of(const randgrid_recipe *recipe, const rg_plan *plan) {
    const rg_type *type = rg_type_of(recipe);
    rg_theory theory = rg_distribution_of(recipe)->theory(&plan->mapping.transform, recipe);
    const double step = fmax(fabs(theory.mean) * type->epsilon, type->least_step);
    // Rounding shifts a bin's count by about step / stddev, which must stay below its noise.
    const double count = fmax((double)rg_value_count(&plan->layout), 0x1p20);
    theory.is_coarse = step / theory.stddev > 0.25 / sqrt(count);
    double extremes[2];
    rg_extreme_values(&plan->mapping, extremes);
    theory.reaches_lowest =
        type->kind == RG_REALS && fmin(extremes[0], extremes[1]) <= theory.lowest;
    return theory;
}

static randgrid_status judge(const char *path, rg_stats_result *result) {
    rg_verdict_judge(&result->dataset.recipe, &result->theory, &result->survey, &result->verdict);
    result->examined = true;
    if (result->verdict.flag_count == 0)
        return RANDGRID_OK;
    return RG_FAILURE("'%s' looks damaged: 'randgrid verify' finds the bad tiles", path);
}

static randgrid_status examine(const rg_job *job, const rg_store *store, rg_stats_result *result) {
    const rg_team *team = job->team;
    rg_plan plan;
    result->dataset = store->header.about.dataset;
    RG_TRY(rg_team_agree(team, rg_plan_make(&result->dataset.recipe, &plan)));
    result->theory = theory_of(&result->dataset.recipe, &plan);
    RG_TRY(rg_survey_take(job, store, &result->theory, &result->survey));
    return rg_team_broadcast(team, rg_leads(team) ? judge(store->file.path, result) : RANDGRID_OK,
                             NULL, 0);
}

randgrid_status rg_job_stats(const rg_job *job, const char *path, rg_stats_result *result) {
    rg_store store;
    result->examined = false;
    randgrid_status status = rg_store_open_whole(&store, job->team, path, false);
    if (status == RANDGRID_OK)
        status = examine(job, &store, result);
    rg_store_close(&store);
    return status;
}
