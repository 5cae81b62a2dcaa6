#include "stats/theory.h"

#include <float.h>
#include <math.h>

#include "maths/mrg32k3a.h"
#include "recipe/recipe.h"

#define SQRT_3 1.7320508075688772

static double uniform_below(double score) { return (score + SQRT_3) / (2 * SQRT_3); }
static double exponential_below(double score) { return -expm1(-(score + 1)); }
static double normal_below(double score) { return erfc(-score * M_SQRT1_2) / 2; }

static rg_theory uniform(double low, double high) {
    return (rg_theory){.mean = low / 2 + high / 2,
                       .stddev = (high - low) / (2 * SQRT_3),
                       .kurtosis = -1.2,
                       .lowest = low,
                       .highest = high,
                       .first_score = -SQRT_3,
                       .last_score = SQRT_3,
                       .probability_below = uniform_below};
}

static double rounded(const randgrid_recipe *recipe, double parameter) {
    return recipe->type == RANDGRID_FLOAT32 ? (double)(float)parameter : parameter;
}

static rg_theory shape_of(const randgrid_recipe *recipe) {
    const double mean = rounded(recipe, recipe->mean);
    switch ((randgrid_distribution)recipe->distribution) {
    case RANDGRID_EXPONENTIAL:
        return (rg_theory){.mean = mean,
                           .stddev = mean,
                           .skewness = 2,
                           .kurtosis = 6,
                           .highest = INFINITY,
                           .first_score = -1,
                           .last_score = 7,
                           .probability_below = exponential_below};
    case RANDGRID_NORMAL:
        return (rg_theory){.mean = mean,
                           .stddev = rounded(recipe, recipe->stddev),
                           .lowest = -INFINITY,
                           .highest = INFINITY,
                           .first_score = -4,
                           .last_score = 4,
                           .probability_below = normal_below};
    case RANDGRID_BITS:
        return rg_is_mrg(recipe) ? uniform(0.5, RG_MRG_M1 + 0.5) : uniform(-0.5, UINT32_MAX + 0.5);
    case RANDGRID_UNIFORM:
        break;
    }
    return uniform(rounded(recipe, recipe->low), rounded(recipe, recipe->high));
}

rg_theory rg_theory_of(const randgrid_recipe *recipe) {
    rg_theory theory = shape_of(recipe);
    const double size = fabs(theory.mean);
    const double step = recipe->type == RANDGRID_FLOAT32 ? fmax(size * FLT_EPSILON, FLT_TRUE_MIN)
                                                         : fmax(size * DBL_EPSILON, DBL_MIN);
    // Rounding shifts a bin's count by about step / stddev, which must stay below its noise.
    const double count = fmax((double)rg_value_count(recipe), 0x1p20);
    theory.is_coarse = step / theory.stddev > 0.25 / sqrt(count);
    return theory;
}

double rg_two_sided_p(double score) { return erfc(fabs(score) * M_SQRT1_2); }

// The finite sum for whole degrees of freedom, which climbs by two from 0 or 1.
double rg_chi_square_p(double statistic, int degrees_of_freedom) {
    const double half = statistic / 2;
    if (!(half > 0))
        return 1;
    double p = degrees_of_freedom % 2 ? erfc(sqrt(half)) : 0;
    for (int k = degrees_of_freedom % 2; k < degrees_of_freedom; k += 2)
        p += exp(k / 2.0 * log(half) - half - lgamma(k / 2.0 + 1));
    return fmin(p, 1);
}
