// Uniform values, strictly between --low and --high.
#include <math.h>

#include "distributions/distribution.h"
#include "distributions/scaling.h"

#define SQRT_3 1.7320508075688772

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    rg_transform *transform = &mapping->transform;
    const double low = recipe->low;
    const double high = recipe->high;
    rg_scaling *scaling = &transform->scaling;
    transform->kind = RANDGRID_UNIFORM;
    *scaling = rg_affine(high - low, low);
    scaling->lowest = nextafter(low, INFINITY);
    scaling->highest = nextafter(high, -INFINITY);
    scaling->scalef = (float)high - (float)low;
    scaling->lowestf = nextafterf((float)low, INFINITY);
    scaling->highestf = nextafterf((float)high, -INFINITY);
    scaling->is_standard = low == 0 && high == 1;
    RG_TRY(rg_check_finite(mapping, "--low and --high"));
    if (transform->precision == RG_FLOAT32 ? scaling->lowestf > scaling->highestf
                                           : scaling->lowest > scaling->highest)
        return RG_BAD_RECIPE("--low must be below --high, with a value of the type between them");
    return RANDGRID_OK;
}

static double probability_below(double score) { return (score + SQRT_3) / (2 * SQRT_3); }

rg_theory rg_uniform_theory(double low, double high) {
    return (rg_theory){.mean = low / 2 + high / 2,
                       .stddev = (high - low) / (2 * SQRT_3),
                       .kurtosis = -1.2,
                       .lowest = low,
                       .highest = high,
                       .first_score = -SQRT_3,
                       .last_score = SQRT_3,
                       .probability_below = probability_below};
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    return rg_uniform_theory(rg_rounded(transform, recipe->low),
                             rg_rounded(transform, recipe->high));
}

const rg_distribution rg_uniform_distribution = {
    .name = "uniform",
    .help = "strictly between two bounds",
    .sequence_version = 1,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(low, "the lower bound", .default_value = 0, .example = -2.5),
                   RG_PARAMETER(high, "the upper bound", .default_value = 1, .example = 7.1)},
    .prepare = prepare,
    .theory = theory,
};
