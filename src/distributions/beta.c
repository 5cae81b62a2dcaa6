// The beta distribution. Its density is given in the variable y = logit x - ln(alpha / beta).
#include <math.h>

#include "distributions/density.h"
#include "distributions/distribution.h"
#include "distributions/elementary.h"
#include "distributions/scaling.h"

// The log density is alpha y - (alpha + beta) ln(1 + m (exp y - 1)), where m is the mean. Its terms
// cancel least if m is at most 1/2, so otherwise the distribution is mirrored.
static double log_density(const double *shapes, double y) {
    const double smaller = rg_min(shapes[0], shapes[1]);
    const double larger = rg_max(shapes[0], shapes[1]);
    const double sum = smaller + larger;
    y = shapes[0] <= shapes[1] ? y : -y;
    if (y < 100)
        return smaller * y - sum * rg_log1p(smaller / sum * rg_expm1(y));
    return -larger * y - sum * rg_log(smaller / sum);
}

static double value(const double *shapes, double y) {
    const double odds = shapes[0] / shapes[1] * rg_exp(y);
    return odds < 1 ? odds / (1 + odds) : 1 - 1 / (1 + odds);
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const rg_density density = {
        log_density, value,    {recipe->alpha, recipe->beta},
        -INFINITY,   INFINITY, .law = {.highest = 1, .options = "--alpha and --beta"}};
    RG_TRY(rg_check_shape_parameter(recipe->alpha, "--alpha"));
    RG_TRY(rg_check_shape_parameter(recipe->beta, "--beta"));
    return rg_map_by_density(&density, mapping);
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    const double a = recipe->alpha;
    const double b = recipe->beta;
    const double sum = a + b;
    return (rg_theory){.mean = a / sum,
                       .stddev = sqrt(a * b / (sum + 1)) / sum,
                       .skewness = 2 * (b - a) * sqrt((sum + 1) / (a * b)) / (sum + 2),
                       .kurtosis = 6 * ((a - b) * (a - b) * (sum + 1) / (a * b) - (sum + 2)) /
                                   ((sum + 2) * (sum + 3)),
                       .highest = 1};
}

const rg_distribution rg_beta_distribution = {
    .name = "beta",
    .help = "between 0 and 1, by its two shapes",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(alpha, "the first shape", .default_value = NAN, .example = 0.4),
                   RG_PARAMETER(beta, "the second shape", .default_value = NAN, .example = 5)},
    .prepare = prepare,
    .theory = theory,
};
