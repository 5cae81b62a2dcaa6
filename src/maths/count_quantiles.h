// The quantiles of the Poisson and the binomial distributions, with no table. Each gives the least
// count k with F(k) >= u. The approach is that of Giles (2016), and of Giles and Beentjes (2024).
//
// There are three methods. For a mean below 10, the probabilities are added up from 0. For a larger
// mean, a series in 1 / sigma gives a real number that rounds to the count. Where the error of that
// series could change the rounding, or u is too far in a tail for either method, a slow and exact
// search decides. That happens to under 1% of draws at a mean of 10, and to fewer beyond it.
//
// Counts are held as doubles, and -1 marks a lane that is not yet decided. A lane takes a method by
// its own arguments alone, so its result does not depend on the other lanes.
#pragma once

#include "elementary.h"

// A distribution in which P(k + 1) / P(k) is odds * (trials - k) / (k + 1). The Poisson
// distribution has no trials, and its ratio is odds / (k + 1).
typedef struct {
    bool has_trials;
    rg_f64 odds, trials;
} rg_count_law;

// Any smaller mean or probability gives the same counts, since u is at least 2^-65. Raising it to
// this keeps zeros and subnormal numbers out of the arithmetic.
#define RG_LEAST_ODDS 0x1p-100

// Returns (k + 1) P(k + 1) / P(k).
RG_INLINE rg_f64 rg_count_growth(rg_count_law law, rg_f64 k) {
    return law.has_trials ? rg_mul(law.odds, rg_sub(law.trials, k)) : law.odds;
}

// ---- Adding up from 0 ----

// Nearer to 1 than this, the rounding errors of the sum would matter.
RG_INLINE rg_mask rg_suits_sum(rg_f64 u) { return rg_below(u, rg_f64_of(1 - 0x1p-20)); }

// `log_inverse` is -ln P(0). The loop keeps gap = k! (F(k) - u) / P(0) and term = k! P(k) / P(0),
// which need no division.
RG_INLINE rg_f64 rg_count_by_sum(rg_mask is_wanted, rg_count_law law, rg_f64 log_inverse,
                                 rg_f64 u) {
    const rg_f64 zero = rg_f64_of(0);
    const rg_f64 one = rg_f64_of(1);
    rg_f64 gap = rg_select(is_wanted, rg_fma(-u, rg_lane_exp(log_inverse), one), one);
    rg_f64 term = one;
    rg_f64 k = zero;
    rg_f64 turns = zero;
    for (int turn = 0; turn < 64 && rg_any(rg_below(gap, zero)); turn++) {
        const rg_mask goes_on = rg_below(gap, zero);
        term = rg_select(goes_on, rg_mul(term, rg_count_growth(law, turns)), zero);
        turns = rg_add(turns, one);
        gap = rg_fma(gap, turns, term);
        k = rg_select(goes_on, turns, k);
    }
    return k;
}

// ---- The series ----

// Rounds mean + offset to a count, or gives -1 if that could be wrong. `w` is the normal quantile
// of u, and `e` is 1 / sigma.
//
// The bound on the series' error was found by experiment, and the tests check it at the steps of
// many distributions. It holds while |w| is below 1.1 sigma. From a sigma of 256 on, the error
// moves a step by less than 2^-45 in u, so the series is always taken.
RG_INLINE rg_f64 rg_rounded_count(rg_f64 mean, rg_f64 offset, rg_f64 w, rg_f64 e) {
    const rg_f64 whole = rg_nearest_whole(mean);
    const rg_f64 rest = rg_add(rg_sub(mean, whole), offset);
    const rg_f64 rounded = rg_nearest_whole(rest);
    const rg_f64 w2 = rg_mul(w, w);
    const rg_f64 e2 = rg_mul(e, e);
    const rg_f64 growth =
        rg_fma(rg_fma(rg_mul(w2, w2), rg_f64_of(0.003), rg_f64_of(0.024)), w2, rg_f64_of(0.009));
    const rg_f64 reach = rg_fma(rg_mul(e2, e2), growth, rg_abs(rg_sub(rest, rounded)));
    const rg_mask is_certain =
        rg_below(e2, rg_f64_of(0x1p-16)) |
        (rg_below(reach, rg_f64_of(0.5)) & rg_below(rg_mul(w2, e2), rg_f64_of(1.21)));
    return rg_select(is_certain, rg_add(whole, rounded), rg_f64_of(-1));
}

// ---- The exact search ----

// A count, its probability over that of the count where the search began, and a running sum of such
// weights.
typedef struct {
    rg_f64 k, weight, sum;
} rg_count_walk;

// Sigma is below 256 here, and no walk is longer than 25 sigma and a few dozen steps.
enum { RG_LONGEST_WALK = 8192 };

// Moves the lanes of `moves` by one count, and adds the new count's weight to their sums.
RG_INLINE rg_count_walk rg_count_step(rg_mask moves, bool goes_up, rg_count_law law,
                                      rg_count_walk walk) {
    const rg_f64 next = rg_add(walk.k, rg_f64_of(goes_up ? 1 : -1));
    const rg_f64 ratio = goes_up ? rg_div(rg_count_growth(law, walk.k), next)
                                 : rg_div(walk.k, rg_count_growth(law, next));
    walk.k = rg_select(moves, next, walk.k);
    walk.weight = rg_select(moves, rg_mul(walk.weight, ratio), walk.weight);
    walk.sum = rg_select(moves, rg_add(walk.sum, walk.weight), walk.sum);
    return walk;
}

RG_INLINE rg_mask rg_is_before(bool goes_up, rg_f64 k, rg_f64 end) {
    return goes_up ? rg_below(k, end) : rg_below(end, k);
}

// Walks away from `start` until the weights are negligible, or the count `end` is reached.
RG_INLINE rg_count_walk rg_walk_out(rg_mask is_wanted, bool goes_up, rg_count_law law, rg_f64 start,
                                    rg_f64 end, rg_f64 negligible) {
    rg_count_walk walk = {start, rg_f64_of(1), rg_f64_of(0)};
    for (int turn = 0; turn < RG_LONGEST_WALK; turn++) {
        const rg_mask moves =
            is_wanted & rg_is_before(goes_up, walk.k, end) & rg_below(negligible, walk.weight);
        if (!rg_any(moves))
            break;
        walk = rg_count_step(moves, goes_up, law, walk);
    }
    return walk;
}

// Walks back from a tail, and returns the count at which the tail's weight reaches `goal`. Where
// the two are exactly equal, it returns the lower of the two counts that could be meant.
RG_INLINE rg_f64 rg_walk_in(rg_mask is_wanted, bool goes_up, rg_count_law law, rg_count_walk walk,
                            rg_f64 end, rg_f64 goal) {
    walk.sum = walk.weight;
    for (int turn = 0; turn < RG_LONGEST_WALK; turn++) {
        const rg_mask is_short =
            goes_up ? rg_below(walk.sum, goal) : rg_not(rg_below(goal, walk.sum));
        const rg_mask moves = is_wanted & rg_is_before(goes_up, walk.k, end) & is_short;
        if (!rg_any(moves))
            break;
        walk = rg_count_step(moves, goes_up, law, walk);
    }
    return walk.k;
}

// Finds the count that leaves the probability `tail` above it or below it. The weights on both
// sides of the mean are added up first, so no probability is needed, but only their ratios. The
// tail is then added up from its far end, which keeps it exact however small it is.
RG_INLINE rg_f64 rg_count_by_search(rg_mask is_wanted, rg_count_law law, rg_f64 mean, rg_f64 tail,
                                    rg_mask is_upper) {
    const rg_f64 start = rg_nearest_whole(mean);
    const rg_f64 beside_total = rg_f64_of(0x1p-50);
    const rg_f64 beside_tail = rg_mul(tail, beside_total);
    const rg_count_walk low = rg_walk_out(is_wanted, false, law, start, rg_f64_of(0),
                                          rg_select(is_upper, beside_total, beside_tail));
    const rg_count_walk high = rg_walk_out(is_wanted, true, law, start, law.trials,
                                           rg_select(is_upper, beside_tail, beside_total));
    const rg_f64 goal = rg_mul(tail, rg_add(rg_add(low.sum, high.sum), rg_f64_of(1)));
    return rg_select(is_upper, rg_walk_in(is_wanted & is_upper, false, law, high, low.k, goal),
                     rg_walk_in(is_wanted & rg_not(is_upper), true, law, low, high.k, goal));
}

// ---- The two distributions ----

RG_INLINE rg_f64 rg_poisson_by_series(rg_f64 w, rg_f64 mean) {
    const rg_f64 sigma = rg_sqrt(mean);
    const rg_f64 e = rg_div(rg_f64_of(1), sigma);
    const rg_f64 e2 = rg_mul(e, e);
    const rg_f64 w2 = rg_mul(w, w);
    const rg_f64 odd_terms = rg_fma(rg_poisson_term_3(w2), e2, rg_poisson_term_1(w2));
    const rg_f64 even_terms = rg_fma(rg_poisson_term_4(w2), e2, rg_poisson_term_2(w2));
    return rg_rounded_count(mean, rg_fma(w, rg_fma(e, even_terms, sigma), odd_terms), w, e);
}

RG_INLINE rg_f64 rg_poisson_quantile(rg_f64 u, rg_f64 mean) {
    mean = rg_max(mean, rg_f64_of(RG_LEAST_ODDS));
    const rg_count_law law = {false, mean, rg_f64_of(0x1p52)};
    const rg_mask is_small = rg_below(mean, rg_f64_of(10));
    rg_f64 k = rg_f64_of(-1);
    if (rg_any(rg_not(is_small)))
        k = rg_select(is_small, k, rg_poisson_by_series(rg_standard_normal(u), mean));
    const rg_mask is_summed = is_small & rg_suits_sum(u);
    if (rg_any(is_summed))
        k = rg_select(is_summed, rg_count_by_sum(is_summed, law, mean, u), k);
    const rg_mask is_open = rg_below(k, rg_f64_of(0));
    if (rg_any(is_open)) {
        const rg_f64 tail = rg_min(u, rg_sub(rg_f64_of(1), u));
        k = rg_select(is_open, rg_count_by_search(is_open, law, mean, tail, rg_below(tail, u)), k);
    }
    return k;
}

// The probability p is at most 1/2.
RG_INLINE rg_f64 rg_binomial_by_series(rg_f64 w, rg_f64 trials, rg_f64 p) {
    const rg_f64 mean = rg_mul(trials, p);
    const rg_f64 h = rg_fma(-p, p, p);
    const rg_f64 sigma = rg_sqrt(rg_mul(trials, h));
    const rg_f64 e = rg_div(rg_f64_of(1), sigma);
    const rg_f64 e2 = rg_mul(e, e);
    const rg_f64 w2 = rg_mul(w, w);
    // The first term does not depend on h, so it is the Poisson distribution's.
    const rg_f64 odd_terms = rg_fma(rg_binomial_term_3(w2, h), e2, rg_poisson_term_1(w2));
    const rg_f64 even_terms = rg_fma(rg_binomial_term_4(w2, h), e2, rg_binomial_term_2(w2, h));
    const rg_f64 lost_from_mean = rg_fma(trials, p, -mean);
    const rg_f64 skew = rg_fma(rg_fma(p, rg_f64_of(-2), rg_f64_of(1)), odd_terms, lost_from_mean);
    return rg_rounded_count(mean, rg_fma(w, rg_fma(e, even_terms, sigma), skew), w, e);
}

// For a probability above 1/2, this counts the failures, whose quantile is taken at 1 - u.
RG_INLINE rg_f64 rg_binomial_quantile(rg_f64 u, rg_f64 trials, rg_f64 probability) {
    const rg_f64 one = rg_f64_of(1);
    const rg_mask counts_failures = rg_below(rg_f64_of(0.5), probability);
    const rg_f64 p =
        rg_max(rg_min(probability, rg_sub(one, probability)), rg_f64_of(RG_LEAST_ODDS));
    const rg_f64 mean = rg_mul(trials, p);
    const rg_count_law law = {true, rg_div(p, rg_sub(one, p)), trials};
    const rg_mask is_small = rg_below(mean, rg_f64_of(10));
    const rg_f64 below = rg_select(counts_failures, rg_sub(one, u), u);
    rg_f64 k = rg_f64_of(-1);
    if (rg_any(rg_not(is_small))) {
        const rg_f64 w = rg_standard_normal(u);
        k = rg_select(is_small, k,
                      rg_binomial_by_series(rg_select(counts_failures, -w, w), trials, p));
    }
    const rg_mask is_summed = is_small & rg_suits_sum(below);
    if (rg_any(is_summed)) {
        const rg_f64 log_inverse = rg_mul(trials, rg_lane_log1p(law.odds));
        k = rg_select(is_summed, rg_count_by_sum(is_summed, law, log_inverse, below), k);
    }
    const rg_mask is_open = rg_below(k, rg_f64_of(0));
    if (rg_any(is_open)) {
        const rg_f64 tail = rg_min(u, rg_sub(one, u));
        const rg_mask is_upper = rg_below(rg_f64_of(0.5), below);
        k = rg_select(is_open, rg_count_by_search(is_open, law, mean, tail, is_upper), k);
    }
    return rg_select(counts_failures, rg_sub(trials, k), k);
}
