// The list of distributions, and the descriptor that each must provide.
#pragma once

#include <stdbool.h>

#include "base/parameter.h"
#include "base/status.h"
#include "base/types.h"
#include "maths/table.h"

// What a recipe's values should look like. libm is fine here, since no value depends on it.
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

// Each entry X(constant, name) stands for the descriptor rg_name_distribution. That is in name.c,
// or in the file of a close relative.
#define RG_DISTRIBUTION_LIST(X)                                                                    \
    X(RANDGRID_UNIFORM, uniform)                                                                   \
    X(RANDGRID_EXPONENTIAL, exponential)                                                           \
    X(RANDGRID_NORMAL, normal)                                                                     \
    X(RANDGRID_BITS, bits)                                                                         \
    X(RANDGRID_LOGNORMAL, lognormal)                                                               \
    X(RANDGRID_GAMMA, gamma)                                                                       \
    X(RANDGRID_CHI_SQUARE, chi_square)                                                             \
    X(RANDGRID_STUDENT_T, student_t)                                                               \
    X(RANDGRID_BETA, beta)                                                                         \
    X(RANDGRID_WEIBULL, weibull)                                                                   \
    X(RANDGRID_TRUNCATED_NORMAL, truncated_normal)                                                 \
    X(RANDGRID_TABULATED, tabulated)                                                               \
    X(RANDGRID_POISSON, poisson)                                                                   \
    X(RANDGRID_BINOMIAL, binomial)                                                                 \
    X(RANDGRID_CATEGORICAL, categorical)                                                           \
    X(RANDGRID_INTEGER, integer)                                                                   \
    X(RANDGRID_HISTOGRAM, histogram)

typedef struct {
    const char *name, *help;
    uint32_t sequence_version; // the first sequence version that has this distribution
    rg_number_kind gives;
    rg_parameter parameters[RG_MAX_PARAMETERS];

    // Checks the parameters, and completes a mapping whose precision and range are set. It runs
    // in the standard floating-point mode. A table that it takes is released even if it fails.
    randgrid_status (*prepare)(const randgrid_recipe *recipe, rg_mapping *mapping);
    rg_theory (*theory)(const rg_transform *transform, const randgrid_recipe *recipe);

    // May be NULL. Returns whether the parameters rule out resolution 32.
    bool (*needs_pairs)(const randgrid_recipe *recipe);
} rg_distribution;

#define RG_DECLARE_DISTRIBUTION(constant, name)                                                    \
    extern const rg_distribution rg_##name##_distribution;
RG_DISTRIBUTION_LIST(RG_DECLARE_DISTRIBUTION)

#define RG_DISTRIBUTION_PLACE(constant, name) RG_PLACE_OF_##name,
enum { RG_DISTRIBUTION_LIST(RG_DISTRIBUTION_PLACE) RG_DISTRIBUTION_COUNT };
extern const rg_distribution *const rg_distributions[RG_DISTRIBUTION_COUNT];
