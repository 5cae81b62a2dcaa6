// What a recipe's values should look like. libm is fine here, since no value depends on it.
#pragma once

#include <stdbool.h>

typedef struct {
    // The kurtosis is the excess kurtosis. A moment that does not exist is NAN.
    double mean, stddev, skewness, kurtosis;
    double lowest, highest; // the ends of the support

    // The range that is binned and the distribution function, both in standard scores (x - mean) /
    // stddev. A distribution that leaves these out is binned by its own quantiles.
    double first_score, last_score;
    double (*probability_below)(double score);

    bool is_discrete;
    bool reaches_lowest; // The smallest values round to the lower end of the support.
    // The type has so few values in the distribution's range that they cannot look continuous.
    bool is_coarse;
} rg_theory;

rg_theory rg_uniform_theory(double low, double high);

// Returns the theory of shift + scale * y, given the means of the first four powers of y.
rg_theory rg_theory_of_moments(const double powers[4], double shift, double scale, double lowest,
                               double highest);

// Sums from which that theory is computed when y is given as weighted points.
typedef struct {
    double weight, powers[4];
} rg_moment_sums;
void rg_add_point(rg_moment_sums *sums, double y, double weight);
rg_theory rg_theory_of_sums(const rg_moment_sums *sums, double shift, double scale, double lowest,
                            double highest);
