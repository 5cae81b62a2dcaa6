// Values that are found from the float64 u by a search, for one-lane targets: the discrete
// distributions, and a user's table. The uniform integers, which need no search, are here too.
//
// The answer is the first of some rising thresholds that is at least u. A guide has an entry for
// each value of a draw's top `row_bits` bits, and one more. In the same top bits an entry holds the
// answer for its first draw, so two entries bound a bisection. Where the answer rises at most once
// among an entry's draws, its other bits are set so that adding the rest of the draw carries just
// where it does; the top bit marks the entries where it rises more. The guide changes no result.
//
// The thresholds lie `plane_bytes` after the guide, and a 0 lies before them. For a discrete
// distribution the value is `least` more than the answer. For a user's table the answer is one of
// the segments that lie at `segments_at`, in each of which the density is linear.
#pragma once

#include "table.h"

#define RG_MANY_THRESHOLDS 0x80000000U

typedef struct {
    double start, width;
    double density;         // at the start, over the segment's mean density: from 0 to 2
    double lowest, highest; // the values of the type that are just inside the support
} rg_segment;

RG_INLINE const double *rg_thresholds(const rg_table *table) {
    return (const double *)((const char *)table->cells + table->plane_bytes);
}

// Returns the first threshold that is at least u. The first of the draws that u was made from must
// lie between `lowest_draw` and `highest_draw`, inclusive.
RG_INLINE uint32_t rg_bisect(const rg_table *table, uint32_t lowest_draw, uint32_t highest_draw,
                             double u) {
    const uint32_t rest = 32 - table->row_bits;
    const uint32_t *guide = (const uint32_t *)table->cells;
    uint32_t low = (guide[lowest_draw >> rest] & ~RG_MANY_THRESHOLDS) >> rest;
    uint32_t high = (guide[(highest_draw >> rest) + 1] & ~RG_MANY_THRESHOLDS) >> rest;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (rg_thresholds(table)[middle] < u)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Does the same for a value that takes a pair of draws, of which the first lies between `draw` and
// `draw + doubt`. The guide gives the answer for the least u of each first draw. If that is the
// same for `draw` and for the draw after the last possible one, then no search is needed. `guide`
// is the table's guide, or a copy of it.
RG_INLINE uint32_t rg_guided_pair(const rg_table *table, const uint32_t *guide, uint32_t draw,
                                  uint32_t doubt, double u) {
    const uint32_t rest = 32 - table->row_bits;
    const uint32_t within = draw & ((1U << rest) - 1);
    const uint32_t sum = guide[draw >> rest] + within;
    const uint32_t beyond = doubt + 1;
    if (sum < RG_MANY_THRESHOLDS && ((within + beyond) | (sum ^ (sum + beyond))) >> rest == 0)
        return sum >> rest;
    return rg_bisect(table, draw, draw + doubt < draw ? UINT32_MAX : draw + doubt, u);
}

// Does the same for a value that takes one draw. `guide` is the table's guide, or a copy of it.
RG_INLINE uint32_t rg_guided(const rg_mapping *mapping, const uint32_t *guide, uint32_t draw) {
    const uint32_t rest = 32 - mapping->table.row_bits;
    const uint32_t sum = guide[draw >> rest] + (draw & ((1U << rest) - 1));
    if (sum < RG_MANY_THRESHOLDS)
        return sum >> rest;
    return rg_bisect(&mapping->table, draw, draw, rg_fraction(&mapping->transform.range, draw));
}

// Inverts the distribution within one segment. Let a be the relative density at its start. The
// fraction s of its mass lies below the fraction t of its width, where a t + (1 - a) t^2 = s. The
// root is written in a form that never cancels.
RG_INLINE double rg_within_segment(const rg_table *table, uint32_t number, double u) {
    const double *ends = rg_thresholds(table) + number;
    const rg_segment *segment =
        (const rg_segment *)((const char *)table->cells + table->segments_at) + number;
    const double a = segment->density;
    const double s = rg_div(rg_sub(u, ends[-1]), rg_sub(ends[0], ends[-1]));
    const double square = rg_add(rg_mul(a, a), rg_mul(rg_mul(4, rg_sub(1, a)), s));
    const double t = rg_div(rg_add(s, s), rg_add(a, rg_sqrt(rg_max(square, 0))));
    const double x = rg_add(segment->start, rg_mul(t, segment->width));
    return rg_min(rg_max(x, segment->lowest), segment->highest);
}

// The scaling's `scale` is the number of integers.
RG_INLINE int64_t rg_integer(const rg_mapping *mapping, double u) {
    return mapping->table.least + (int64_t)rg_scaled_below(mapping->transform.scaling.scale, u);
}

// These two take u as well as its first draw, and `is_pair` says whether it has a second.

RG_INLINE int64_t rg_searched_integer(bool is_pair, const rg_mapping *mapping, uint32_t draw,
                                      double u) {
    const rg_table *table = &mapping->table;
    if (mapping->transform.kind == RG_INTEGER_KIND)
        return rg_integer(mapping, u);
    return table->least + (is_pair
                               ? rg_guided_pair(table, (const uint32_t *)table->cells, draw, 0, u)
                               : rg_guided(mapping, (const uint32_t *)table->cells, draw));
}

RG_INLINE double rg_searched_real(bool is_pair, const rg_mapping *mapping, uint32_t draw,
                                  double u) {
    const rg_table *table = &mapping->table;
    return rg_within_segment(table,
                             is_pair
                                 ? rg_guided_pair(table, (const uint32_t *)table->cells, draw, 0, u)
                                 : rg_guided(mapping, (const uint32_t *)table->cells, draw),
                             u);
}

RG_INLINE double rg_float64_fraction(bool is_pair, const rg_mapping *mapping, uint32_t first,
                                     uint32_t second) {
    const rg_draw_range *range = &mapping->transform.range;
    return is_pair ? rg_pair_fraction(range, first, second) : rg_fraction(range, first);
}
