// Poisson's distribution, exactly at any mean.
#include <math.h>

#include "distributions/distribution.h"
#include "distributions/thresholds.h"

static double next(const double *mean, double k, double weight, bool upwards) {
    return upwards ? weight * *mean / (k + 1) : weight * k / *mean;
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const double mean = recipe->mean;
    if (!(mean >= 0 && mean <= RG_LARGEST_COUNT))
        return RG_BAD_RECIPE("--mean must be from 0 to 2e9");
    return rg_map_by_ratios(&(rg_ratio_law){next, {mean}, floor(mean), INFINITY, mean}, mapping);
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    const double mean = recipe->mean;
    return (rg_theory){.mean = mean,
                       .stddev = sqrt(mean),
                       .skewness = 1 / sqrt(mean),
                       .kurtosis = 1 / mean,
                       .highest = INFINITY,
                       .is_discrete = true};
}

const rg_distribution rg_poisson_distribution = {
    .name = "poisson",
    .help = "whole numbers, by their mean",
    .sequence_version = 2,
    .gives = RG_INTEGERS,
    .parameters = {RG_PARAMETER(mean, "up to 2e9", .default_value = NAN, .example = 30)},
    .prepare = prepare,
    .theory = theory,
};
