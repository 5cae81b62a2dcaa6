// Normal values, by inversion.
#include <math.h>

#include "distributions/distribution.h"
#include "distributions/scaling.h"

static randgrid_status prepare(const randgrid_recipe *recipe, rg_transform *transform) {
    transform->distribution = RANDGRID_NORMAL;
    transform->scaling = rg_affine(recipe->stddev, recipe->mean);
    RG_TRY(rg_check_scale(transform, "--stddev"));
    return rg_check_finite(transform, "--mean and --stddev");
}

static double probability_below(double score) { return erfc(-score * M_SQRT1_2) / 2; }

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    return (rg_theory){.mean = rg_rounded(transform, recipe->mean),
                       .stddev = rg_rounded(transform, recipe->stddev),
                       .lowest = -INFINITY,
                       .highest = INFINITY,
                       .first_score = -4,
                       .last_score = 4,
                       .probability_below = probability_below};
}

const rg_distribution rg_normal_distribution = {
    .name = "normal",
    .help = "by inversion",
    .sequence_version = 1,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(mean, "the centre", .usual = 0, .example = 0.3),
                   RG_PARAMETER(stddev, "the standard deviation", .usual = 1, .example = 1.7)},
    .prepare = prepare,
    .theory = theory,
};
