#include "stats/stats.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/strings.h"
#include "recipe/shape.h"

// A p-value below ALARMING_P is flagged, which happens to about one sound file in a hundred
// million. With fewer than FEWEST_TESTED values, p-values that small are too inexact to use.
#define ALARMING_P 1e-9
enum { FEWEST_TESTED = 10000, FEWEST_EXPECTED_IN_BIN = 20 };

static __attribute__((format(printf, 2, 3))) void flag(rg_stats_tests *tests, const char *format,
                                                       ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(tests->flags[tests->flag_count++], sizeof *tests->flags, format, arguments);
    va_end(arguments);
}

// Returns the probability that a sum of `terms` standardised terms is at least this far from 0.
// Terms that can be as large as `largest` widen the tails, as in Bernstein's inequality. With 0 for
// `largest`, the tails are the normal distribution's.
static double two_sided_p(double sum, double terms, double largest) {
    return erfc(fabs(sum) / sqrt(2 * (terms + largest * fabs(sum) / 3)));
}

// Returns the upper tail of the chi-square distribution. For whole degrees of freedom that is a
// finite sum, which goes up in steps of two degrees from 0 or 1.
static double chi_square_p(double statistic, int degrees_of_freedom) {
    const double half = statistic / 2;
    if (!(half > 0))
        return 1;
    double p = degrees_of_freedom % 2 ? erfc(sqrt(half)) : 0;
    for (int k = degrees_of_freedom % 2; k < degrees_of_freedom; k += 2)
        p += exp(k / 2.0 * log(half) - half - lgamma(k / 2.0 + 1));
    return fmin(p, 1);
}

static void estimate_moments(const rg_expected_stats *expected_stats, const rg_sample_stats *sample,
                             double count, rg_stats_tests *tests) {
    const rg_theory *theory = &expected_stats->theory;
    const double *sums = sample->sums.powers;
    const rg_theory found =
        rg_theory_of_sums(&(rg_moment_sums){count, {sums[0], sums[1], sums[2], sums[3]}},
                          expected_stats->centre, expected_stats->spread, 0, 0);
    const bool is_standard = expected_stats->spread == theory->stddev;
    const double largest = expected_stats->largest_score;
    const double square_spread = sqrt(theory->kurtosis + 2);
    // If all squared scores are nearly equal, as for a fair coin, a test of the variance adds
    // nothing to the test of the mean.
    const bool tests_squares = is_standard && square_spread > 0.1;
    tests->mean = (rg_estimate){
        found.mean, theory->mean,
        is_standard ? two_sided_p(sums[0], count * expected_stats->together, largest) : NAN};
    tests->stddev = (rg_estimate){found.stddev, theory->stddev,
                                  tests_squares ? two_sided_p((sums[1] - count) / square_spread,
                                                              count * expected_stats->together,
                                                              largest * largest / square_spread)
                                                : NAN};
    tests->skewness = (rg_estimate){found.skewness, theory->skewness, NAN};
    tests->kurtosis = (rg_estimate){found.kurtosis, theory->kurtosis, NAN};
}

// The chi-square test. Neighbouring bins are pooled until both the pool and the remaining bins
// expect enough values.
static void test_fit(const rg_expected_stats *expected_stats, const rg_sample_stats *sample,
                     double count, rg_stats_tests *tests) {
    double expected = 0;
    double observed = 0;
    double statistic = 0;
    int pools = 0;
    for (int bin = 0; bin < expected_stats->bins; bin++) {
        const bool last = bin == expected_stats->bins - 1;
        const double upto = expected_stats->below[bin + 1];
        tests->expected_bins[bin] = count * (upto - expected_stats->below[bin]);
        expected += tests->expected_bins[bin];
        observed += (double)sample->counts.bins[bin];
        if (last || fmin(expected, count * (1 - upto)) >= FEWEST_EXPECTED_IN_BIN) {
            statistic += (observed - expected) * (observed - expected) / expected;
            observed = expected = 0;
            pools++;
        }
    }
    tests->fit = (rg_estimate){
        statistic, pools - 1,
        pools > 1 ? chi_square_p(statistic / expected_stats->together, pools - 1) : NAN};
}

static void flag_damage(const randgrid_recipe *recipe, const rg_expected_stats *expected_stats,
                        const rg_sample_stats *sample, rg_stats_tests *tests) {
    const uint64_t block = recipe->nt * recipe->np;
    const char *noun = rg_shape_axes(recipe) > 1 ? recipe->shape[0].name : "block";
    if (sample->counts.bad_checksums)
        flag(tests, "the checksum is wrong for %" PRIu64 " tile%s", sample->counts.bad_checksums,
             rg_plural(sample->counts.bad_checksums));
    if (sample->counts.impossible)
        flag(tests, "%" PRIu64 " value%s outside the distribution, or not finite",
             sample->counts.impossible, rg_plural(sample->counts.impossible));
    if (expected_stats->theory.is_coarse)
        return;
    if (sample->longest_equal_run >=
        rg_values_for_entropy(expected_stats, 36 + log2((double)(recipe->nb * block))))
        flag(tests, "at least %" PRIu64 " values in a row are equal, as in a zeroed region",
             sample->longest_equal_run);
    if (sample->repeats)
        flag(tests,
             "data is repeated: value %" PRIu64 " (%s %" PRIu64 ") starts as value %" PRIu64
             " (%s %" PRIu64 ") does",
             sample->first_repeat[0], noun, sample->first_repeat[0] / block,
             sample->first_repeat[1], noun, sample->first_repeat[1] / block);
}

// Flags an estimate whose p-value is too small. The message calls it `what` followed by `which`.
static void flag_if_far(const rg_expected_stats *expected_stats, const char *what,
                        const char *which, rg_estimate *estimate, double samples,
                        rg_stats_tests *tests) {
    if (expected_stats->theory.is_coarse || expected_stats->is_deterministic)
        estimate->p = NAN;
    if (samples >= FEWEST_TESTED * expected_stats->together && estimate->p < ALARMING_P)
        flag(tests, "the %s%s is too far from theory (p = %.2g)", what, which, estimate->p);
}

static void test_correlations(const randgrid_recipe *recipe,
                              const rg_expected_stats *expected_stats,
                              const rg_sample_stats *sample, rg_stats_tests *tests) {
    rg_direction directions[RG_DIRECTIONS];
    const bool has_shape = rg_shape_axes(recipe) > 0;
    tests->direction_count = rg_directions_of(recipe, directions);
    for (int k = 0; k < tests->direction_count; k++) {
        const double pairs = (double)sample->counts.pairs[k];
        const double correlation = pairs > 0 ? sample->sums.products[k] / pairs : NAN;
        const char *layout_name = k == 0 ? "between threads" : "along paths";
        const double expected =
            rg_expected_correlation(recipe, directions[k].lag, directions[k].period);
        const double spread = expected_stats->together > 1 ? 4 * expected_stats->together : 1;
        const double p = two_sided_p((correlation - expected) * pairs, pairs * spread,
                                     pow(expected_stats->largest_rank, 2));
        // Neighbouring quasi-random points avoid each other, so their correlation is not tested.
        tests->correlations[k] = expected_stats->is_quasi ? (rg_estimate){correlation, NAN, NAN}
                                                          : (rg_estimate){correlation, expected, p};
        flag_if_far(expected_stats, has_shape ? "correlation along " : "correlation ",
                    has_shape ? recipe->shape[k].name : layout_name, &tests->correlations[k], pairs,
                    tests);
    }
}

void rg_stats_tests_run(const randgrid_recipe *recipe, const rg_expected_stats *expected_stats,
                        const rg_sample_stats *sample, rg_stats_tests *tests) {
    const double count = (double)(recipe->nb * recipe->nt * recipe->np);
    *tests = (rg_stats_tests){0};
    estimate_moments(expected_stats, sample, count, tests);
    test_fit(expected_stats, sample, count, tests);
    flag_damage(recipe, expected_stats, sample, tests);
    flag_if_far(expected_stats, "mean", "", &tests->mean, count, tests);
    flag_if_far(expected_stats, "standard deviation", "", &tests->stddev, count, tests);
    flag_if_far(expected_stats, "histogram", "", &tests->fit, count, tests);
    test_correlations(recipe, expected_stats, sample, tests);
}

static randgrid_status judge(const char *path, rg_stats_result *result) {
    rg_stats_tests_run(&result->recipe, &result->expected_stats, &result->sample, &result->tests);
    result->examined = true;
    if (result->tests.flag_count == 0)
        return RANDGRID_OK;
    return RG_FAILURE("'%s' looks damaged: 'randgrid verify' finds the bad tiles", path);
}

static randgrid_status examine(const rg_job *job, const rg_dataset *dataset,
                               rg_stats_result *result) {
    const rg_team *team = job->team;
    RG_PLAN(plan);
    result->recipe = dataset->header.about.recipe;
    RG_TRY(rg_team_agree(team, rg_plan_of_resolved(&result->recipe, &plan)));
    rg_expected_stats_of(&result->recipe, &plan, &result->expected_stats);
    RG_TRY(rg_sample_stats_compute(job, dataset, &result->expected_stats, &result->sample));
    return RG_ON_LEADER(team, judge(dataset->file.path, result));
}

randgrid_status rg_job_stats(const rg_job *job, rg_dataset_ref ref, rg_stats_result *result) {
    RG_DATASET(dataset);
    result->examined = false;
    RG_TRY(rg_dataset_open(&dataset, job->team, ref, false));
    RG_TRY(rg_team_agree(job->team, rg_dataset_check_complete(&dataset)));
    return examine(job, &dataset, result);
}
