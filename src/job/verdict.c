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
enum { FEWEST_TESTED = 10000, FEWEST_EXPECTED_IN_BIN = 20, ALARMING_RUN = 8 };

static __attribute__((format(printf, 2, 3))) void flag(rg_verdict *verdict, const char *format,
                                                       ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict->flags[verdict->flag_count++], sizeof *verdict->flags, format, arguments);
    va_end(arguments);
}

// The chance of a standard normal value at least this far from 0.
static double two_sided_p(double score) { return erfc(fabs(score) * M_SQRT1_2); }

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

static void estimate_moments(const rg_theory *theory, const rg_survey *survey, double count,
                             rg_verdict *verdict) {
    const double m1 = survey->sums.powers[0] / count;
    const double m2 = survey->sums.powers[1] / count;
    const double m3 = survey->sums.powers[2] / count;
    const double m4 = survey->sums.powers[3] / count;
    const double variance = m2 - m1 * m1;
    const double third = m3 - 3 * m1 * m2 + 2 * pow(m1, 3);
    const double fourth = m4 - 4 * m1 * m3 + 6 * m1 * m1 * m2 - 3 * pow(m1, 4);
    verdict->mean = (rg_estimate){theory->mean + theory->stddev * m1, theory->mean,
                                  two_sided_p(m1 * sqrt(count))};
    verdict->stddev = (rg_estimate){theory->stddev * sqrt(variance), theory->stddev,
                                    two_sided_p((m2 - 1) * sqrt(count / (theory->kurtosis + 2)))};
    verdict->skewness = (rg_estimate){third / pow(variance, 1.5), theory->skewness, NAN};
    verdict->kurtosis = (rg_estimate){fourth / (variance * variance) - 3, theory->kurtosis, NAN};
}

// Neighbouring bins are pooled until each pool, and what remains, expects enough values.
static void test_fit(const rg_theory *theory, const rg_survey *survey, double count,
                     rg_verdict *verdict) {
    const double width = (theory->last_score - theory->first_score) / RG_BINS;
    double below = 0;
    double expected = 0;
    double observed = 0;
    double statistic = 0;
    int pools = 0;
    for (int bin = 0; bin < RG_BINS; bin++) {
        const bool last = bin == RG_BINS - 1;
        const double upto =
            last ? 1 : theory->probability_below(theory->first_score + width * (bin + 1));
        verdict->expected_bins[bin] = count * (upto - below);
        below = upto;
        expected += verdict->expected_bins[bin];
        observed += (double)survey->counts.bins[bin];
        if (last || fmin(expected, count * (1 - upto)) >= FEWEST_EXPECTED_IN_BIN) {
            statistic += (observed - expected) * (observed - expected) / expected;
            observed = expected = 0;
            pools++;
        }
    }
    verdict->fit =
        (rg_estimate){statistic, pools - 1, pools > 1 ? chi_square_p(statistic, pools - 1) : NAN};
}

static void flag_damage(const randgrid_recipe *recipe, const rg_theory *theory,
                        const rg_survey *survey, rg_verdict *verdict) {
    const uint64_t block = recipe->nt * recipe->np;
    const char *noun = rg_shape_axes(recipe) > 1 ? recipe->shape[0].name : "block";
    if (survey->counts.bad_checksums)
        flag(verdict, "the checksum is wrong for %" PRIu64 " tile%s", survey->counts.bad_checksums,
             rg_plural(survey->counts.bad_checksums));
    if (survey->counts.impossible)
        flag(verdict, "%" PRIu64 " value%s outside the distribution, or not finite",
             survey->counts.impossible, rg_plural(survey->counts.impossible));
    if (theory->is_coarse)
        return;
    if (survey->longest_equal_run >= ALARMING_RUN)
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
static void flag_if_far(const rg_theory *theory, const char *what, const char *which,
                        rg_estimate *estimate, double samples, rg_verdict *verdict) {
    if (theory->is_coarse)
        estimate->p = NAN;
    if (samples >= FEWEST_TESTED && estimate->p < ALARMING_P)
        flag(verdict, "the %s%s is too far from theory (p = %.2g)", what, which, estimate->p);
}

static void test_correlations(const randgrid_recipe *recipe, const rg_theory *theory,
                              const rg_survey *survey, rg_verdict *verdict) {
    rg_direction directions[RG_DIRECTIONS];
    const bool has_shape = rg_shape_axes(recipe) > 0;
    verdict->direction_count = rg_directions_of(recipe, directions);
    for (int k = 0; k < verdict->direction_count; k++) {
        const double pairs = (double)survey->counts.pairs[k];
        const double correlation = pairs > 0 ? survey->sums.products[k] / pairs : NAN;
        const char *usual = k == 0 ? "between threads" : "along paths";
        verdict->correlations[k] =
            (rg_estimate){correlation, 0, two_sided_p(correlation * sqrt(pairs))};
        flag_if_far(theory, has_shape ? "correlation along " : "correlation ",
                    has_shape ? recipe->shape[k].name : usual, &verdict->correlations[k], pairs,
                    verdict);
    }
}

void rg_verdict_judge(const randgrid_recipe *recipe, const rg_theory *theory,
                      const rg_survey *survey, rg_verdict *verdict) {
    const double count = (double)(recipe->nb * recipe->nt * recipe->np);
    *verdict = (rg_verdict){0};
    estimate_moments(theory, survey, count, verdict);
    test_fit(theory, survey, count, verdict);
    flag_damage(recipe, theory, survey, verdict);
    flag_if_far(theory, "mean", "", &verdict->mean, count, verdict);
    flag_if_far(theory, "standard deviation", "", &verdict->stddev, count, verdict);
    flag_if_far(theory, "histogram", "", &verdict->fit, count, verdict);
    test_correlations(recipe, theory, survey, verdict);
}
