// What a recipe's values should look like. libm is fine here, since no value depends on it.
#pragma once

#include <stdbool.h>

typedef struct {
    double mean, stddev, skewness, kurtosis; // the last is the excess; NAN where there is none
    double lowest, highest;                  // the ends of the support

    // In standard scores, (x - mean) / stddev: the range that is binned, and the distribution.
    // A law that leaves these out is binned by its own quantiles.
    double first_score, last_score;
    double (*probability_below)(double score);

    bool is_discrete;
    bool reaches_lowest; // the least values round to the end of the support
    bool is_coarse; // the type has so few values where they fall that they cannot look continuous
} rg_theory;

rg_theory rg_uniform_theory(double low, double high);

// The distribution of shift + scale * y, given the means of y's first four powers.
rg_theory rg_theory_of_moments(const double powers[4], double shift, double scale, double lowest,
                               double highest);

// The same from weighted points.
typedef struct {
    double weight, powers[4];
} rg_moment_sums;
void rg_add_point(rg_moment_sums *sums, double y, double weight);
rg_theory rg_theory_of_sums(const rg_moment_sums *sums, double shift, double scale, double lowest,
                            double highest);
