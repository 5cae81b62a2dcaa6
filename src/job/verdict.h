// A survey beside theory: estimates, p-values, and what looks wrong.
#pragma once

#include "job/survey.h"

// `p` is NAN where no test applies.
typedef struct {
    double value, expected, p;
} rg_estimate;

enum { RG_MOST_FLAGS = 8 + RG_DIRECTIONS };

typedef struct {
    rg_estimate mean, stddev, skewness, kurtosis;
    rg_estimate fit; // the chi-square statistic, and its degrees of freedom
    rg_estimate correlations[RG_DIRECTIONS];
    int direction_count;
    double expected_bins[RG_BINS];
    char flags[RG_MOST_FLAGS][320];
    size_t flag_count;
} rg_verdict;

void rg_verdict_judge(const randgrid_recipe *recipe, const rg_yardstick *yardstick,
                      const rg_survey *survey, rg_verdict *verdict);
