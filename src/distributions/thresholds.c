#include "distributions/thresholds.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "maths/search.h"

enum { FEWEST_GUIDE_BITS = 12 };

// Computes the thresholds, which are the cumulative shares of the weights, each to within a few
// ulp. The sum carries its own rounding errors along, as in Neumaier's summation. A weight of 0
// repeats the threshold before it.
static void accumulate(const double *weights, size_t count, double *thresholds) {
    double largest = 0;
    for (size_t k = 0; k < count; k++)
        largest = rg_max(largest, weights[k]);
    double sum = 0;
    double lost = 0;
    for (size_t k = 0; k < count; k++) {
        const double weight = weights[k] / largest;
        const double next = sum + weight;
        lost += sum >= weight ? (sum - next) + weight : (weight - next) + sum;
        sum = next;
        thresholds[k] = rg_max(thresholds[(ptrdiff_t)k - 1], sum + lost);
    }
    const double total = thresholds[count - 1];
    for (size_t k = 0; k < count; k++)
        thresholds[k] /= total;
}

// Returns the smallest u whose first draw is this one.
static double min_fraction(const rg_transform *transform, uint64_t draw) {
    const rg_draw_range *range = &transform->range;
    const double u = RG_IS_PAIR(transform->precision)
                         ? rg_pair_fraction(range, (double)draw, range->pair_floor)
                         : rg_fraction(range, (double)draw);
    return rg_min(u, 1); // Only words that MRG32k3a never gives could make u greater than 1.
}

static uint32_t answer_from(const double *thresholds, uint32_t answer, double u) {
    while (thresholds[answer] < u)
        answer++;
    return answer;
}

// Returns how many of the `draws` draws from `first` on have a u above the threshold. The last of
// them must have.
static uint32_t draws_above(const rg_transform *transform, uint64_t first, uint32_t draws,
                            double threshold) {
    uint32_t above = 1;
    for (uint32_t step = draws / 2; step > 0; step /= 2)
        if (min_fraction(transform, first + draws - above - step) > threshold)
            above += step;
    return above;
}

static void fill_guide(const rg_transform *transform, const rg_table *table, uint32_t *guide) {
    const double *thresholds = rg_thresholds(table);
    const uint32_t rest = 32 - table->row_bits;
    uint32_t last = 0;
    for (uint64_t entry = 0; entry <= 1U << table->row_bits; entry++) {
        const uint64_t draw = entry << rest;
        const uint32_t first = answer_from(thresholds, last, min_fraction(transform, draw));
        last = answer_from(thresholds, first, min_fraction(transform, draw + (1U << rest) - 1));
        guide[entry] = first << rest;
        if (last > first + 1)
            guide[entry] |= RG_MANY_THRESHOLDS;
        else if (last > first)
            guide[entry] |= draws_above(transform, draw, 1U << rest, thresholds[first]);
    }
}

randgrid_status rg_build_thresholds(const double *weights, size_t count, size_t more_bytes,
                                    const rg_transform *transform, rg_table *table) {
    // The guide has enough bits that an answer leaves an entry's top bit free.
    for (table->row_bits = FEWEST_GUIDE_BITS; count > 1U << (table->row_bits - 1);)
        table->row_bits++;
    table->plane_bytes = (uint32_t)((sizeof(uint32_t) << table->row_bits) + 2 * sizeof(double));
    table->segments_at = (uint32_t)(table->plane_bytes + count * sizeof(double));
    char *cells = rg_table_allocate(table, table->segments_at + more_bytes);
    if (!cells)
        return RG_NO_MEMORY();
    accumulate(weights, count, (double *)(cells + table->plane_bytes));
    fill_guide(transform, table, (uint32_t *)cells);
    return RANDGRID_OK;
}

// Computes weights outwards from the mode, whose weight is 1, until the rest are too small ever to
// be drawn. Returns the number of steps taken.
static size_t walk_out(const rg_ratio_law *law, bool upwards, size_t most, double *at_mode) {
    const ptrdiff_t direction = upwards ? 1 : -1;
    size_t steps = 0;
    double weight = *at_mode = 1;
    for (; steps < most && weight > 0x1p-80; steps++) {
        const double k = law->mode + (double)direction * (double)steps;
        if (k == (upwards ? law->last : 0))
            break;
        weight = law->next(law->parameters, k, weight, upwards);
        at_mode[direction * ((ptrdiff_t)steps + 1)] = weight;
    }
    return steps;
}

static randgrid_status build_by_ratios(const void *context, const rg_transform *transform,
                                       rg_table *table) {
    const rg_ratio_law *law = context;
    const size_t most = (size_t)(11 * sqrt(law->variance)) + 40;
    double *weights = malloc((2 * most + 1) * sizeof *weights);
    if (!weights)
        return RG_NO_MEMORY();
    const size_t below = walk_out(law, false, most, weights + most);
    const size_t above = walk_out(law, true, most, weights + most);
    const randgrid_status status =
        rg_build_thresholds(weights + most - below, below + 1 + above, 0, transform, table);
    table->least = (int64_t)law->mode - (int64_t)below;
    free(weights);
    return status;
}

randgrid_status rg_map_by_ratios(const rg_ratio_law *law, rg_mapping *mapping) {
    const double *given = law->parameters;
    const rg_table_key key = {.law = (void (*)(void))law->next,
                              .parameters = {given[0], given[1], given[2], law->mode},
                              .is_for_range = true};
    mapping->transform.kind = RG_THRESHOLD_KIND;
    return rg_table_hold(&key, build_by_ratios, law, &mapping->transform, &mapping->table);
}
