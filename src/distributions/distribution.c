#include "distributions/distribution.h"

#include <math.h>

rg_theory rg_theory_of_moments(const double powers[4], double shift, double scale, double lowest,
                               double highest) {
    const double m = powers[0];
    const double variance = powers[1] - m * m;
    const double third = powers[2] - 3 * m * powers[1] + 2 * pow(m, 3);
    const double fourth = powers[3] - 4 * m * powers[2] + 6 * m * m * powers[1] - 3 * pow(m, 4);
    return (rg_theory){.mean = shift + scale * m,
                       .stddev = scale * sqrt(variance),
                       .skewness = third / pow(variance, 1.5),
                       .kurtosis = fourth / (variance * variance) - 3,
                       .lowest = lowest,
                       .highest = highest};
}

void rg_add_point(rg_moment_sums *sums, double y, double weight) {
    sums->weight += weight;
    for (int k = 0; k < 4; k++)
        sums->powers[k] += weight *= y;
}

rg_theory rg_theory_of_sums(const rg_moment_sums *sums, double shift, double scale, double lowest,
                            double highest) {
    double powers[4];
    for (int k = 0; k < 4; k++)
        powers[k] = sums->powers[k] / sums->weight;
    return rg_theory_of_moments(powers, shift, scale, lowest, highest);
}

#define ENTRY(constant, name) [constant] = &rg_##name##_distribution,
const rg_distribution *const rg_distributions[RG_DISTRIBUTION_COUNT] = {
    RG_DISTRIBUTION_LIST(ENTRY)};
