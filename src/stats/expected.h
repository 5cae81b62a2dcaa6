// What `stats` expects of a dataset: its distribution's moments, and bins with their probabilities.
#pragma once

#include "recipe/plan.h"
#include "recipe/recipe.h"

enum { RG_BINS = 256 };

typedef struct {
    rg_theory theory;
    // A value's score is (value - centre) / spread. These are the mean and the standard deviation
    // where those exist.
    double centre, spread;

    // Not all values are independent. The factors of one step may be correlated, and quasi-random
    // points depend on each other.
    double together; // how many neighbouring values are correlated, or 1
    // Unscrambled Sobol points are deterministic, so no statistical test applies to them.
    bool is_quasi, is_deterministic;

    // The first and last bins take the tails as well.
    int bins;
    double starts[RG_BINS];
    double below[RG_BINS + 1]; // the probability below each bin

    // The members below are for a distribution whose bins come from its own quantiles. Its tails
    // may be too heavy for sample moments to converge, or its values may often repeat.
    bool is_by_quantiles;
    // A standard score for each bin, from which rank correlations are computed.
    double ranks[RG_BINS];
    double largest_score, largest_rank; // the largest absolute score and rank
    double likeliest;                   // No single value has a greater probability than this.
} rg_expected_stats;

void rg_expected_stats_of(const randgrid_recipe *recipe, const rg_plan *plan,
                          rg_expected_stats *expected_stats);

static inline int rg_bin_of(const rg_expected_stats *expected_stats, double value) {
    int bin = 0;
    for (int left = expected_stats->bins; left > 1; left -= left / 2)
        bin += expected_stats->starts[bin + left / 2] <= value ? left / 2 : 0;
    return bin;
}

// Returns the mean correlation of values that are `lag` apart within the same `period` of stored
// values, or NAN if it is not known.
double rg_expected_correlation(const randgrid_recipe *recipe, uint64_t lag, uint64_t period);

// Returns how many values carry `bits` bits of entropy, but at least 8. Any given run of that many
// values has a probability below 2^-bits.
uint64_t rg_values_for_entropy(const rg_expected_stats *expected_stats, double bits);
