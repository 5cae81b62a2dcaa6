// The gamma distribution, whose density is proportional to x^(alpha - 1) exp(-x). It is given in
// the variable y = ln(x / alpha).
#include <math.h>

#include "distributions/density.h"
#include "distributions/distribution.h"
#include "distributions/elementary.h"
#include "distributions/scaling.h"

enum { ALPHA, MEAN };

static double log_density(const double *given, double y) {
    return given[ALPHA] * (y - rg_expm1(y));
}

static double value(const double *given, double y) { return given[MEAN] * rg_exp(y); }

// Sets up the table for `factor` times a gamma variable. The factor is built into the table, and is
// not applied afterwards as a scale is. A refusal names `option`.
static randgrid_status map_by_gamma(double alpha, double factor, const char *option,
                                    rg_mapping *mapping) {
    const rg_density density = {
        log_density, value,    {alpha, alpha * factor},
        -INFINITY,   INFINITY, .law = {.highest = INFINITY, .options = option}};
    return rg_map_by_density(&density, mapping);
}

static rg_theory gamma_theory(double alpha, double scale) {
    return (rg_theory){.mean = alpha * scale,
                       .stddev = sqrt(alpha) * scale,
                       .skewness = 2 / sqrt(alpha),
                       .kurtosis = 6 / alpha,
                       .highest = INFINITY};
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    RG_TRY(rg_check_shape_parameter(recipe->alpha, "--alpha"));
    RG_TRY(map_by_gamma(recipe->alpha, 1, "--alpha", mapping));
    return rg_scale_positive(mapping, recipe->scale, "--scale");
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    return gamma_theory(recipe->alpha, recipe->scale);
}

const rg_distribution rg_gamma_distribution = {
    .name = "gamma",
    .help = "by its shape and its scale, which is 1 / rate",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(alpha, "the shape", .default_value = NAN, .example = 2.5),
                   RG_PARAMETER(scale, "1 / rate", .default_value = 1, .example = 1.7)},
    .prepare = prepare,
    .theory = theory,
};

// The chi-square distribution: twice a gamma of half the degrees of freedom.

static randgrid_status prepare_chi_square(const randgrid_recipe *recipe, rg_mapping *mapping) {
    RG_TRY(rg_check_shape_parameter(recipe->dof, "--dof"));
    return map_by_gamma(recipe->dof / 2, 2, "--dof", mapping);
}

static rg_theory chi_square_theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    return gamma_theory(recipe->dof / 2, 2);
}

const rg_distribution rg_chi_square_distribution = {
    .name = "chi-square",
    .help = "by its degrees of freedom",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(dof, "the degrees of freedom", .default_value = NAN, .example = 3)},
    .prepare = prepare_chi_square,
    .theory = chi_square_theory,
};
