#include "job/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/units.h"
#include "recipe/shape.h"

// A sound file is to be flagged about once in a hundred million. Below FEWEST_TESTED values the
// p-values are too rough that far out.
#define ALARMING_P 1e-9
enum { FEWEST_TESTED = 10000, FEWEST_EXPECTED_IN_BIN = 20 };

static __attribute__((format(printf, 2, 3))) void flag(rg_verdict *verdict, const char *format,
                                                       ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict->flags[verdict->flag_count++], sizeof *verdict->flags, format, arguments);
    va_end(arguments);
}

// The chance of a sum of standard terms at least this far from 0. Terms that can be as large as
// `largest` widen the tails, as in Bernstein's inequality; 0 leaves the normal's.
static double two_sided_p(double sum, double terms, double largest) {
    return erfc(fabs(sum) / sqrt(2 * (terms + largest * fabs(sum) / 3)));
}

// The finite sum for whole degrees of freedom, which climbs by two from 0 or 1.
static double chi_square_p(double statistic, int degrees_of_freedom) {
    const double half = statistic / 2;
    if (!(half > 0))
        return 1;
    double p = degrees_of_freedom % 2 ? erfc(sqrt(half)) : 0;
    for (int k = degrees_of_freedom % 2; k < degrees_of_freedom; k += 2)
        p += exp(k / 2.0 * log(half) - half - lgamma(k / 2.0 + 1));
    return fmin(p, 1);
}

static void estimate_moments(const rg_yardstick *yardstick, const rg_survey *survey, double count,
                             rg_verdict *verdict) {
    const rg_theory *theory = &yardstick->theory;
    const double *sums = survey->sums.powers;
    const rg_theory found =
        rg_theory_of_sums(&(rg_moment_sums){count, {sums[0], sums[1], sums[2], sums[3]}},
                          yardstick->centre, yardstick->spread, 0, 0);
    const bool is_standard = yardstick->spread == theory->stddev;
    const double largest = yardstick->largest_score;
    const double square_spread = sqrt(theory->kurtosis + 2);
    // Where the squares are all about equal, the mean's test has said all that there is to say.
    const bool tests_squares = is_standard && square_spread > 0.1;
    verdict->mean = (rg_estimate){
        found.mean, theory->mean,
        is_standard ? two_sided_p(sums[0], count * yardstick->together, largest) : NAN};
    verdict->stddev = (rg_estimate){found.stddev, theory->stddev,
                                    tests_squares ? two_sided_p((sums[1] - count) / square_spread,
                                                                count * yardstick->together,
                                                                largest * largest / square_spread)
                                                  : NAN};
    verdict->skewness = (rg_estimate){found.skewness, theory->skewness, NAN};
    verdict->kurtosis = (rg_estimate){found.kurtosis, theory->kurtosis, NAN};
}

// Neighbouring bins are pooled until each pool, and what remains, expects enough values.
static void test_fit(const rg_yardstick *yardstick, const rg_survey *survey, double count,
                     rg_verdict *verdict) {
    double expected = 0;
    double observed = 0;
    double statistic = 0;
    int pools = 0;
    for (int bin = 0; bin < yardstick->bins; bin++) {
        const bool last = bin == yardstick->bins - 1;
        const double upto = yardstick->below[bin + 1];
        verdict->expected_bins[bin] = count * (upto - yardstick->below[bin]);
        expected += verdict->expected_bins[bin];
        observed += (double)survey->counts.bins[bin];
        if (last || fmin(expected, count * (1 - upto)) >= FEWEST_EXPECTED_IN_BIN) {
            statistic += (observed - expected) * (observed - expected) / expected;
            observed = expected = 0;
            pools++;
        }
    }
    verdict->fit =
        (rg_estimate){statistic, pools - 1,
                      pools > 1 ? chi_square_p(statistic / yardstick->together, pools - 1) : NAN};
}

static void flag_damage(const randgrid_recipe *recipe, const rg_yardstick *yardstick,
                        const rg_survey *survey, rg_verdict *verdict) {
    const uint64_t block = recipe->nt * recipe->np;
    const char *noun = rg_shape_axes(recipe) > 1 ? recipe->shape[0].name : "block";
    if (survey->counts.bad_checksums)
        flag(verdict, "the checksum is wrong for %" PRIu64 " tile%s", survey->counts.bad_checksums,
             rg_plural(survey->counts.bad_checksums));
    if (survey->counts.impossible)
        flag(verdict, "%" PRIu64 " value%s outside the distribution, or not finite",
             survey->counts.impossible, rg_plural(survey->counts.impossible));
    if (yardstick->theory.is_coarse)
        return;
    if (survey->longest_equal_run >=
        rg_telling_length(yardstick, 36 + log2((double)(recipe->nb * block))))
        flag(verdict, "at least %" PRIu64 " values in a row are equal, as in a zeroed region",
             survey->longest_equal_run);
    if (survey->repeats)
        flag(verdict,
             "data is repeated: value %" PRIu64 " (%s %" PRIu64 ") starts as value %" PRIu64
             " (%s %" PRIu64 ") does",
             survey->first_repeat[0], noun, survey->first_repeat[0] / block,
             survey->first_repeat[1], noun, survey->first_repeat[1] / block);
}

// The estimate's name is `what` and `which` together.
static void flag_if_far(const rg_yardstick *yardstick, const char *what, const char *which,
                        rg_estimate *estimate, double samples, rg_verdict *verdict) {
    if (yardstick->theory.is_coarse || yardstick->is_regular)
        estimate->p = NAN;
    if (samples >= FEWEST_TESTED * yardstick->together && estimate->p < ALARMING_P)
        flag(verdict, "the %s%s is too far from theory (p = %.2g)", what, which, estimate->p);
}

static void test_correlations(const randgrid_recipe *recipe, const rg_yardstick *yardstick,
                              const rg_survey *survey, rg_verdict *verdict) {
    rg_direction directions[RG_DIRECTIONS];
    const bool has_shape = rg_shape_axes(recipe) > 0;
    verdict->direction_count = rg_directions_of(recipe, directions);
    for (int k = 0; k < verdict->direction_count; k++) {
        const double pairs = (double)survey->counts.pairs[k];
        const double correlation = pairs > 0 ? survey->sums.products[k] / pairs : NAN;
        const char *usual = k == 0 ? "between threads" : "along paths";
        const double expected =
            rg_expected_correlation(recipe, directions[k].lag, directions[k].period);
        const double spread = yardstick->together > 1 ? 4 * yardstick->together : 1;
        const double p = two_sided_p((correlation - expected) * pairs, pairs * spread,
                                     pow(yardstick->largest_rank, 2));
        // Neighbouring quasi-random points avoid each other.
        verdict->correlations[k] = yardstick->is_quasi ? (rg_estimate){correlation, NAN, NAN}
                                                       : (rg_estimate){correlation, expected, p};
        flag_if_far(yardstick, has_shape ? "correlation along " : "correlation ",
                    has_shape ? recipe->shape[k].name : usual, &verdict->correlations[k], pairs,
                    verdict);
    }
}

void rg_verdict_judge(const randgrid_recipe *recipe, const rg_yardstick *yardstick,
                      const rg_survey *survey, rg_verdict *verdict) {
    const double count = (double)(recipe->nb * recipe->nt * recipe->np);
    *verdict = (rg_verdict){0};
    estimate_moments(yardstick, survey, count, verdict);
    test_fit(yardstick, survey, count, verdict);
    flag_damage(recipe, yardstick, survey, verdict);
    flag_if_far(yardstick, "mean", "", &verdict->mean, count, verdict);
    flag_if_far(yardstick, "standard deviation", "", &verdict->stddev, count, verdict);
    flag_if_far(yardstick, "histogram", "", &verdict->fit, count, verdict);
    test_correlations(recipe, yardstick, survey, verdict);
}
