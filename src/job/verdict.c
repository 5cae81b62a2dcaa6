#include "job/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/units.h"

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

static void flag_damage(const rg_layout *layout, const rg_theory *theory, const rg_survey *survey,
                        rg_verdict *verdict) {
    const uint64_t block = layout->nt * layout->np;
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
             "data is repeated: value %" PRIu64 " (block %" PRIu64 ") starts as value %" PRIu64
             " (block %" PRIu64 ") does",
             survey->first_repeat[0], survey->first_repeat[0] / block, survey->first_repeat[1],
             survey->first_repeat[1] / block);
}

void rg_verdict_judge(const rg_layout *layout, const rg_theory *theory, const rg_survey *survey,
                      rg_verdict *verdict) {
    const double count = (double)rg_value_count(layout);
    *verdict = (rg_verdict){0};
    estimate_moments(theory, survey, count, verdict);
    test_fit(theory, survey, count, verdict);
    for (int direction = 0; direction < RG_DIRECTIONS; direction++) {
        const double pairs = (double)survey->counts.pairs[direction];
        const double correlation = pairs > 0 ? survey->sums.products[direction] / pairs : NAN;
        verdict->correlations[direction] =
            (rg_estimate){correlation, 0, two_sided_p(correlation * sqrt(pairs))};
    }
    flag_damage(layout, theory, survey, verdict);
    const struct {
        const char *name;
        rg_estimate *estimate;
        double samples;
    } tests[] = {{"mean", &verdict->mean, count},
                 {"standard deviation", &verdict->stddev, count},
                 {"histogram", &verdict->fit, count},
                 {"correlation along paths", &verdict->correlations[RG_ALONG_PATHS],
                  (double)survey->counts.pairs[RG_ALONG_PATHS]},
                 {"correlation between threads", &verdict->correlations[RG_BETWEEN_THREADS],
                  (double)survey->counts.pairs[RG_BETWEEN_THREADS]}};
    for (size_t k = 0; k < RG_LENGTH(tests); k++) {
        if (theory->is_coarse)
            tests[k].estimate->p = NAN;
        if (tests[k].samples >= FEWEST_TESTED && tests[k].estimate->p < ALARMING_P)
            flag(verdict, "the %s is too far from theory (p = %.2g)", tests[k].name,
                 tests[k].estimate->p);
    }
}
