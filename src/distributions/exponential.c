// Exponential values: mean * -ln u.
#include <math.h>

#include "distributions/distribution.h"
#include "distributions/scaling.h"
#include "distributions/table_builder.h"
#include "maths/formulas.h"

// Near 1, u = 1 - v rounds. -ln u / (1 - u) hardly changes there, so it can be taken at the rounded
// u.
static double quantile(const void *unused, double v, bool is_upper) {
    (void)unused;
    const double u = is_upper ? 1 - v : v;
    if (u == 1)
        return v;
    return is_upper ? rg_minus_log(u) * (v / (1 - u)) : rg_minus_log(u);
}

static randgrid_status use_table(rg_mapping *mapping) {
    static const rg_law law = {quantile, .highest = INFINITY, .options = "exponential"};
    double extremes[2];
    RG_TRY(rg_map_by_permanent_table(&law, mapping));
    rg_extreme_values(mapping, extremes);
    if (extremes[1] > 0)
        return RANDGRID_OK;
    return RG_BAD_RECIPE("--mean is so small that the least values would round to 0");
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    rg_transform *transform = &mapping->transform;
    transform->kind = RANDGRID_EXPONENTIAL;
    transform->scaling = rg_affine(recipe->mean, 0);
    RG_TRY(rg_check_scale(transform, "--mean"));
    if (recipe->sequence_version > 1)
        RG_TRY(use_table(mapping));
    return rg_check_finite(mapping, "--mean");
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
    .parameters = {RG_PARAMETER(mean, "above 0", .default_value = 1, .example = 0.3)},
    .prepare = prepare,
    .theory = theory,
};
