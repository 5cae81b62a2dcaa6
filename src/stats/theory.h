// What a recipe's values should look like. libm is fine here, since no value depends on it.
#pragma once

#include <stdbool.h>

#include <randgrid/randgrid.h>

typedef struct {
    double mean, stddev, skewness, kurtosis; // the kurtosis is the excess
    double lowest, highest;                  // of all possible values

    // In standard scores, (x - mean) / stddev: the range that is binned, and the distribution.
    double first_score, last_score;
    double (*probability_below)(double score);

    // The type has so few values where they fall that they cannot look continuous.
    bool is_coarse;
} rg_theory;

rg_theory rg_theory_of(const randgrid_recipe *recipe);

// The chance of a standard normal value at least this far from 0.
double rg_two_sided_p(double score);
double rg_chi_square_p(double statistic, int degrees_of_freedom);
