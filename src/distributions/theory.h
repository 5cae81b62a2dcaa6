// What a recipe's values should look like. libm is fine here, since no value depends on it.
#pragma once

#include <stdbool.h>

typedef struct {
    double mean, stddev, skewness, kurtosis; // the kurtosis is the excess
    double lowest, highest;                  // the ends of the support

    // In standard scores, (x - mean) / stddev: the range that is binned, and the distribution.
    double first_score, last_score;
    double (*probability_below)(double score);

    bool reaches_lowest; // the least values round to the end of the support
    bool is_coarse; // the type has so few values where they fall that they cannot look continuous
} rg_theory;

rg_theory rg_uniform_theory(double low, double high);
