// The binomial distribution.
#include <math.h>

#include "distributions/distribution.h"
#include "distributions/thresholds.h"

enum { TRIALS, ODDS, ODDS_ERROR };

// The odds are held as the sum of two doubles. A single rounding error in them would bias each of
// up to 10^5 steps in the same direction.
static double next(const double *given, double k, double weight, bool upwards) {
    if (upwards) {
        const double scaled = weight * (given[TRIALS] - k) / (k + 1);
        return fma(scaled, given[ODDS], scaled * given[ODDS_ERROR]);
    }
    const double scaled = weight * k / (given[TRIALS] - k + 1);
    const double quotient = scaled / given[ODDS];
    const double remainder = fma(-quotient, given[ODDS], scaled) - quotient * given[ODDS_ERROR];
    return quotient + remainder / given[ODDS];
}

static double none(const double *given, double k, double weight, bool upwards) {
    (void)given, (void)k, (void)weight, (void)upwards;
    return 0;
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const double trials = (double)recipe->trials;
    const double p = recipe->probability;
    if (trials > RG_LARGEST_COUNT)
        return RG_BAD_RECIPE("--trials must be at most 2e9");
    if (!(p >= 0 && p <= 1))
        return RG_BAD_RECIPE("--probability must be from 0 to 1");
    if (p == 1)
        return rg_map_by_ratios(&(rg_ratio_law){none, .mode = trials, .last = trials}, mapping);
    const double q = 1 - p;
    const double odds = p / q;
    const double error = (fma(-odds, q, p) - odds * ((1 - q) - p)) / q;
    const rg_ratio_law law = {next,
                              {trials, odds, error},
                              rg_min(floor((trials + 1) * p), trials),
                              trials,
                              trials * p * q};
    return rg_map_by_ratios(&law, mapping);
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    const double trials = (double)recipe->trials;
    const double p = recipe->probability;
    const double variance = trials * p * (1 - p);
    return (rg_theory){.mean = trials * p,
                       .stddev = sqrt(variance),
                       .skewness = (1 - 2 * p) / sqrt(variance),
                       .kurtosis = (1 - 6 * p * (1 - p)) / variance,
                       .highest = trials,
                       .is_discrete = true};
}

const rg_distribution rg_binomial_distribution = {
    .name = "binomial",
    .help = "successes in some trials",
    .sequence_version = 2,
    .gives = RG_INTEGERS,
    .parameters = {RG_PARAMETER(trials, "up to 2e9", .default_value = NAN, .example = 1000),
                   RG_PARAMETER(probability, "of a success, from 0 to 1", .default_value = NAN,
                                .example = 0.3)},
    .prepare = prepare,
    .theory = theory,
};
