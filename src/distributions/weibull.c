// Weibull's distribution: an exponential to the power 1 / alpha, whose logarithm is y.
#include <math.h>

#include "distributions/density.h"
#include "distributions/distribution.h"
#include "distributions/elementary.h"
#include "distributions/scaling.h"

static double log_density(const double *alpha, double y) {
    (void)alpha;
    return y - rg_expm1(y);
}

static double value(const double *alpha, double y) { return rg_exp(y / *alpha); }

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const rg_density density = {
        log_density, value,    {recipe->alpha},
        -INFINITY,   INFINITY, .law = {.highest = INFINITY, .options = "--alpha"}};
    RG_TRY(rg_check_shape_parameter(recipe->alpha, "--alpha"));
    RG_TRY(rg_map_by_density(&density, mapping));
    return rg_scale_positive(mapping, recipe->scale, "--scale");
}

// The moments are taken of x / mean - 1. With a shape above a thousand they lose too many digits to
// be of use.
static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    const double alpha = recipe->alpha;
    const double log_mean = lgamma(1 + 1 / alpha);
    double powers[4];
    for (int k = 1; k <= 4; k++)
        powers[k - 1] = alpha <= 1000 ? expm1(lgamma(1 + k / alpha) - k * log_mean) : NAN;
    const double mean = recipe->scale * exp(log_mean);
    return rg_theory_of_moments((double[]){0, powers[1], powers[2] - 3 * powers[1],
                                           powers[3] - 4 * powers[2] + 6 * powers[1]},
                                mean, mean, 0, INFINITY);
}

const rg_distribution rg_weibull_distribution = {
    .name = "weibull",
    .help = "by its shape and scale",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(alpha, "the shape", .default_value = NAN, .example = 1.5),
                   RG_PARAMETER(scale, "the scale", .default_value = 1, .example = 1.7)},
    .prepare = prepare,
    .theory = theory,
};
