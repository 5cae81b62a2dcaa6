// What `stats` measures a dataset against: its theory, and bins with their probabilities.
#pragma once

#include "recipe/plan.h"
#include "recipe/recipe.h"

enum { RG_BINS = 256 };

typedef struct {
    rg_theory theory;
    double centre, spread; // of the scores: the mean and the standard deviation, where they exist

    // Not every value is independent: a step's factors may not be, and quasi-random points are not.
    double together;           // how many go together
    bool is_quasi, is_regular; // the second has no chance in it at all

    // The first and last bins take the tails as well.
    int bins;
    double starts[RG_BINS];
    double below[RG_BINS + 1]; // the probability below each bin

    // The rest is for a law that is binned by its own quantiles. It may have tails too heavy for
    // moments to settle, or values that often repeat.
    bool is_by_quantiles;
    double ranks[RG_BINS];              // a standard score for each bin, to take correlations of
    double largest_score, largest_rank; // in size
    double likeliest;                   // no one value has a greater probability
} rg_expected_stats;

void rg_expected_stats_of(const randgrid_recipe *recipe, const rg_plan *plan,
                          rg_expected_stats *expected_stats);

static inline int rg_bin_of(const rg_expected_stats *expected_stats, double value) {
    int bin = 0;
    for (int left = expected_stats->bins; left > 1; left -= left / 2)
        bin += expected_stats->starts[bin + left / 2] <= value ? left / 2 : 0;
    return bin;
}

// The mean correlation of values `lag` apart within the same `period` of storage. NAN if unknown.
double rg_expected_correlation(const randgrid_recipe *recipe, uint64_t lag, uint64_t period);

// The fewest values, and at least 8, that are all as given with a chance below 2^-bits.
uint64_t rg_values_for_entropy(const rg_expected_stats *expected_stats, double bits);
