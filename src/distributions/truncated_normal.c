// The truncated normal distribution. Its variable y is the standard score minus that of the mode,
// so that nothing underflows far out in a tail. The mean and the standard deviation are built into
// the table, which keeps the values inside the bounds.
#include <math.h>

#include "distributions/density.h"
#include "distributions/distribution.h"
#include "distributions/scaling.h"

enum { MODE, MEAN, STDDEV };
#define OPTIONS "--low, --high, --mean and --stddev"

static double log_density(const double *given, double y) { return -y * (given[MODE] + y / 2); }

static double value(const double *given, double y) {
    return given[MEAN] + given[STDDEV] * (given[MODE] + y);
}

static rg_density density_of(const randgrid_recipe *recipe) {
    const double low = (recipe->low - recipe->mean) / recipe->stddev;
    const double high = (recipe->high - recipe->mean) / recipe->stddev;
    const double mode = rg_min(rg_max(0, low), high);
    return (rg_density){log_density,
                        value,
                        {mode, recipe->mean, recipe->stddev},
                        low - mode,
                        high - mode,
                        .law = {.lowest = recipe->low,
                                .highest = recipe->high,
                                .shift = recipe->mean,
                                .options = OPTIONS}};
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    if (isinf(recipe->low) && isinf(recipe->high))
        return RG_BAD_RECIPE("truncated-normal needs --low, --high or both");
    RG_TRY(rg_check_spread(recipe->stddev, "--stddev"));
    if (!(recipe->low < recipe->high))
        return RG_BAD_RECIPE("--low must be below --high");
    if (recipe->stddev == 0) {
        const double mean = rg_rounded(&mapping->transform, recipe->mean);
        if (!(recipe->low < mean && mean < recipe->high))
            return RG_BAD_RECIPE(
                "with --stddev 0, --mean must lie strictly between --low and --high");
        return rg_map_to_constant(recipe->mean, "--mean", mapping);
    }
    const rg_density density = density_of(recipe);
    if (!(fabs(density.parameters[MODE]) <= 1e6))
        return rg_refuse_extreme(OPTIONS);
    return rg_map_by_density(&density, mapping);
}

// The moments are found by Simpson's rule, since the closed forms lose their digits for a narrow or
// distant interval.
static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    enum { STEPS = 8192 };
    const rg_density density = density_of(recipe);
    const double reach = 40 / fmax(4, fabs(density.parameters[MODE]));
    const double first = fmax(density.first, -reach);
    const double width = fmin(density.last, reach) - first;
    rg_moment_sums sums = {0};
    for (int k = 0; k <= STEPS; k++) {
        const double y = first + width * k / STEPS;
        const double weight = k == 0 || k == STEPS ? 1 : 2 + k % 2 * 2;
        rg_add_point(&sums, y / width, weight * exp(log_density(density.parameters, y)));
    }
    return rg_theory_of_sums(&sums, value(density.parameters, 0), width * recipe->stddev,
                             recipe->low, recipe->high);
}

const rg_distribution rg_truncated_normal_distribution = {
    .name = "truncated-normal",
    .help = "a normal, strictly between one or two bounds",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(low, "the lower bound", .default_value = -INFINITY, .example = 0),
                   RG_PARAMETER(high, "the upper bound", .default_value = INFINITY, .example = 7.1),
                   RG_PARAMETER(mean, "before truncation", .example = 0.3),
                   RG_PARAMETER(stddev, "before truncation", .default_value = 1, .example = 1.7)},
    .prepare = prepare,
    .theory = theory,
};
