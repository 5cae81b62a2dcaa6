// Exponential values: mean * -ln u.
#include <math.h>

#include "distributions/distribution.h"
#include "distributions/scaling.h"

static randgrid_status prepare(const randgrid_recipe *recipe, rg_transform *transform) {
    transform->distribution = RANDGRID_EXPONENTIAL;
    transform->scaling = rg_affine(recipe->mean, 0);
    RG_TRY(rg_check_scale(transform, "--mean"));
    return rg_check_finite(transform, "--mean");
}

static double probability_below(double score) { return -expm1(-(score + 1)); }

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    const double mean = rg_rounded(transform, recipe->mean);
    return (rg_theory){.mean = mean,
                       .stddev = mean,
                       .skewness = 2,
                       .kurtosis = 6,
                       .highest = INFINITY,
                       .first_score = -1,
                       .last_score = 7,
                       .probability_below = probability_below};
}

const rg_distribution rg_exponential_distribution = {
    .name = "exponential",
    .help = "by its mean, which is 1 / rate",
    .sequence_version = 1,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(mean, "above 0", .usual = 1, .example = 0.3)},
    .prepare = prepare,
    .theory = theory,
};
