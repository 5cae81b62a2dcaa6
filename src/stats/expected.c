#include "stats/expected.h"

#include <math.h>

#include "distributions/scaling.h"
#include "recipe/paths.h"

static void bin_by_scores(rg_expected_stats *self) {
    const rg_theory *theory = &self->theory;
    self->bins = RG_BINS;
    for (int bin = 0; bin < RG_BINS; bin++) {
        const double score =
            theory->first_score + (theory->last_score - theory->first_score) * bin / RG_BINS;
        const double start = theory->mean + theory->stddev * score;
        self->starts[bin] = fabs(start) < 1e-12 * theory->stddev ? 0 : start;
        self->below[bin] = bin ? theory->probability_below(score) : 0;
    }
    self->below[RG_BINS] = 1;
}

// All of a generator's possible draws, which are the `count` numbers from `lowest` on. A greater
// draw never gives a smaller value.
typedef struct {
    const rg_mapping *mapping;
    uint64_t lowest, count;
} draws;

static double quantile(const draws *all, double u) {
    return rg_value_of_draw(all->mapping,
                            (uint32_t)(all->lowest + (uint64_t)(u * (double)(all->count - 1))));
}

static double probability_below(const draws *all, double value) {
    uint64_t low = 0;
    for (uint64_t high = all->count; low < high;) {
        const uint64_t middle = (low + high) / 2;
        if (rg_value_of_draw(all->mapping, (uint32_t)(all->lowest + middle)) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return (double)low / (double)all->count;
}

// Cuts the values into bins of equal width or of equal probability. A bin that no draw can reach is
// merged with the one before it.
static void cut_bins(rg_expected_stats *self, const draws *all, bool are_equally_likely) {
    const double first = quantile(all, 1e-4);
    const double width = (quantile(all, 1 - 1e-4) - first) / (RG_BINS - 1);
    self->starts[0] = first;
    self->below[0] = self->likeliest = 0;
    self->bins = 1;
    for (int k = 1; k < RG_BINS; k++) {
        const double even = self->theory.is_discrete ? first + k * ceil(width) : first + k * width;
        const double start = are_equally_likely ? quantile(all, (double)k / RG_BINS) : even;
        self->starts[self->bins] = start;
        self->below[self->bins] = probability_below(all, start);
        self->bins +=
            self->below[self->bins] > self->below[self->bins - 1] && self->below[self->bins] < 1;
    }
    self->below[self->bins] = 1;
    for (int bin = 0; bin < self->bins; bin++)
        self->likeliest = fmax(self->likeliest, self->below[bin + 1] - self->below[bin]);
}

static void rank_bins(rg_expected_stats *self) {
    double variance = 0;
    for (int bin = 0; bin < self->bins; bin++) {
        self->ranks[bin] = self->below[bin] + self->below[bin + 1] - 1;
        variance += (self->below[bin + 1] - self->below[bin]) * pow(self->ranks[bin], 2);
    }
    for (int bin = 0; bin < self->bins; bin++) {
        self->ranks[bin] /= sqrt(variance);
        self->largest_rank = fmax(self->largest_rank, fabs(self->ranks[bin]));
    }
}

// Finds the bins' probabilities by counting the draws that fall in each, which allows for all
// rounding. Bins of equal width make the better histogram, so they are used unless a few of them
// would hold nearly all the values.
static void bin_by_quantiles(rg_expected_stats *self, const rg_mapping *mapping) {
    const rg_draw_range *range = &mapping->transform.range;
    const uint64_t lowest = (uint64_t)range->pair_floor;
    const draws all = {mapping, lowest, (uint64_t)range->mirror + 1 - 2 * lowest};
    cut_bins(self, &all, false);
    if (self->likeliest > 0.125 && self->bins > RG_BINS / 8)
        cut_bins(self, &all, true);
    rank_bins(self);
    if (!(self->spread > 0 && isfinite(self->spread) && isfinite(self->centre))) {
        const double middle_half = quantile(&all, 0.75) - quantile(&all, 0.25);
        self->centre = quantile(&all, 0.5);
        self->spread = middle_half > 0 ? middle_half : 1;
    }
    self->largest_score =
        fmax(self->centre - quantile(&all, 0), quantile(&all, 1) - self->centre) / self->spread;
}

// With a spread of 0 every value is the mapping's shift. That is a discrete distribution.
static rg_theory theory_of(const randgrid_recipe *recipe, const rg_plan *plan) {
    const rg_transform *transform = &plan->mapping.transform;
    if (!rg_has_no_spread(recipe))
        return rg_distribution_of(recipe)->theory(transform, recipe);
    const rg_scaling *scaling = plan->stage.factors ? &plan->stage.scaling : &transform->scaling;
    const double value = rg_rounded(transform, scaling->shift);
    return (rg_theory){value, 0, NAN, NAN, value, value, .is_discrete = true};
}

void rg_expected_stats_of(const randgrid_recipe *recipe, const rg_plan *plan,
                          rg_expected_stats *expected_stats) {
    const rg_type *type = rg_type_of(recipe);
    rg_theory theory = theory_of(recipe, plan);
    rg_mapping mapping = plan->mapping;
    if (rg_has_no_spread(recipe)) // With a stage, the plan's own mapping gives standard normals.
        mapping.transform.scaling = rg_affine(0, theory.mean);
    const double step = fmax(fabs(theory.mean) * type->epsilon, type->min_step);
    // The type is too coarse for the tests if rounding would show. Rounding shifts a bin's count by
    // a fraction of about step / stddev, which must stay below the count's own random error.
    const double count = fmax((double)rg_value_count(&plan->layout), 0x1p20);
    theory.is_coarse =
        theory.is_discrete ? fabs(theory.mean) > 0x1p40 : step / theory.stddev > 0.25 / sqrt(count);
    double extremes[2];
    rg_extreme_values(&mapping, extremes);
    theory.reaches_lowest =
        type->kind == RG_REALS && fmin(extremes[0], extremes[1]) <= theory.lowest;
    *expected_stats =
        (rg_expected_stats){theory,
                            theory.mean,
                            theory.stddev,
                            .together = plan->stage.has_correlation ? recipe->factors : 1,
                            .is_quasi = plan->generator->is_quasi,
                            .is_deterministic = recipe->scramble == RANDGRID_UNSCRAMBLED,
                            .is_by_quantiles = !theory.probability_below};
    if (expected_stats->is_by_quantiles)
        bin_by_quantiles(expected_stats, &mapping);
    else
        bin_by_scores(expected_stats);
}

double rg_expected_correlation(const randgrid_recipe *recipe, uint64_t lag, uint64_t period) {
    const uint64_t factors = recipe->factors;
    const bool is_along_path = lag % recipe->nt == 0 && period <= recipe->nt * recipe->np;
    lag /= recipe->nt;
    period /= recipe->nt;
    if (recipe->correlation.count == 0 || !is_along_path || lag >= factors || lag >= period)
        return 0;
    // If the period holds whole steps of the factors, averaging over one step is enough. Otherwise
    // the pattern of factors and periods repeats after period * factors points.
    const bool has_whole_steps = period % factors == 0;
    const uint64_t points = has_whole_steps ? factors : period * factors;
    if (!has_whole_steps && period > 1 << 16)
        return NAN;
    double sum = 0;
    for (uint64_t n = 0; n < points; n++)
        if (n % period + lag < period && n % factors + lag < factors)
            sum += rg_correlation_at(recipe->correlation, factors, n % factors + lag, n % factors);
    return sum / (double)points * (double)period / (double)(period - lag);
}

uint64_t rg_values_for_entropy(const rg_expected_stats *expected_stats, double bits) {
    const bool tells = expected_stats->likeliest < 1 && !expected_stats->is_deterministic &&
                       !(expected_stats->is_quasi && expected_stats->is_by_quantiles);
    const double length = tells ? bits / -log2(expected_stats->likeliest) : INFINITY;
    return (uint64_t)fmin(expected_stats->together * fmax(8, ceil(length)), 0x1p62);
}
