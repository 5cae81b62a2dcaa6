// exp(mu + sigma z), for a standard normal z.
#include <math.h>

#include "distributions/density.h"
#include "distributions/distribution.h"
#include "distributions/elementary.h"
#include "distributions/scaling.h"

static double log_density(const double *sigma, double z) {
    (void)sigma;
    return -z * z / 2;
}

static double value(const double *sigma, double z) { return rg_exp(*sigma * z); }

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const rg_density density = {
        log_density, value,    {recipe->sigma},
        -INFINITY,   INFINITY, .law = {.highest = INFINITY, .options = "--sigma"}};
    RG_TRY(rg_check_spread(recipe->sigma, "--sigma"));
    if (recipe->sigma == 0) {
        mapping->transform.scaling = rg_affine(rg_exp(recipe->mu), 0);
        RG_TRY(rg_check_scale(&mapping->transform, "exp(--mu)"));
        return rg_map_to_constant(rg_exp(recipe->mu), "exp(--mu)", mapping);
    }
    RG_TRY(rg_check_shape_parameter(recipe->sigma, "--sigma"));
    RG_TRY(rg_map_by_density(&density, mapping));
    return rg_scale_positive(mapping, rg_exp(recipe->mu), "exp(--mu)");
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    const double square = recipe->sigma * recipe->sigma;
    const double mean = exp(recipe->mu + square / 2);
    const double w = expm1(square);
    return (rg_theory){.mean = mean,
                       .stddev = mean * sqrt(w),
                       .skewness = (w + 3) * sqrt(w),
                       .kurtosis = w * (16 + w * (15 + w * (6 + w))),
                       .highest = INFINITY};
}

const rg_distribution rg_lognormal_distribution = {
    .name = "lognormal",
    .help = "by the mean and standard deviation of its logarithm",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(mu, "the mean of the logarithm", .example = 0.3),
                   RG_PARAMETER(sigma, "its standard deviation", .default_value = 1,
                                .example = 0.7)},
    .prepare = prepare,
    .theory = theory,
};
