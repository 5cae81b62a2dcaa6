// The quantiles of the gamma and the beta distributions, with no table.
//
// Most come from a close guess, one evaluation of the distribution function there, and one step of
// the fifth order. The unknown is ln x for the gamma and the log odds for the beta, because in
// those the logarithm of each tail is concave. So where the guess is too poor for that step,
// Newton's method on the tail's logarithm is sure to approach the quantile.
//
// A lane stops changing once it has its own answer, so its result does not depend on the others.
#pragma once

#include "elementary.h"

// These bound the loops. No parameters within the functions' ranges come near either limit.
enum { RG_MOST_NEWTON_STEPS = 64, RG_MOST_TERMS = 4096 };

// The first four derivatives of the logarithm of the density.
typedef struct {
    rg_f64 first, second, third, fourth;
} rg_log_slopes;

// Whether the step of the fifth order is exact enough, where Newton's own step would be t.
RG_INLINE rg_mask rg_is_near_root(rg_f64 t, rg_log_slopes g) {
    const rg_f64 bend = rg_fma(g.first, g.first, rg_sub(rg_f64_of(0.0625), g.second));
    return rg_below(rg_mul(rg_mul(t, t), bend), rg_f64_of(0x1p-15));
}

// Takes that step from x. It is the Taylor series of the inverse of the distribution function.
RG_INLINE rg_f64 rg_last_step(rg_f64 x, rg_f64 t, rg_log_slopes g) {
    const rg_f64 square = rg_mul(g.first, g.first);
    const rg_f64 seven_times_second = rg_mul(g.second, rg_f64_of(7));
    const rg_f64 c3 = rg_fma(square, rg_f64_of(2), -g.second);
    const rg_f64 c4 = rg_fma(g.first, rg_fma(square, rg_f64_of(-6), seven_times_second), -g.third);
    const rg_f64 c5 =
        rg_fma(square, rg_fma(square, rg_f64_of(24), rg_mul(g.second, rg_f64_of(-46))),
               rg_fma(seven_times_second, g.second,
                      rg_fma(rg_mul(g.first, rg_f64_of(11)), g.third, -g.fourth)));
    rg_f64 sum = rg_fma(rg_mul(t, rg_f64_of(1.0 / 120)), c5, rg_mul(c4, rg_f64_of(1.0 / 24)));
    sum = rg_fma(t, sum, rg_mul(c3, rg_f64_of(1.0 / 6)));
    sum = rg_fma(t, sum, rg_mul(g.first, rg_f64_of(-0.5)));
    return rg_fma(x, rg_small_expm1(rg_mul(t, rg_fma(t, sum, rg_f64_of(1)))), x);
}

// e^x, where a result that would be subnormal becomes the least normal number.
RG_INLINE rg_f64 rg_exp_above_zero(rg_f64 x) {
    return rg_select(rg_below(x, rg_f64_of(RG_LEAST_EXPONENT)), rg_f64_of(0x1p-1022),
                     rg_lane_exp(x));
}

// Steed's method adds a continued fraction up as a series. `inverse` is the ratio of the last two
// denominators, and `change` is the latest term.
typedef struct {
    rg_f64 inverse, change, sum;
} rg_fraction_sum;

RG_INLINE rg_fraction_sum rg_start_fraction(rg_f64 denominator) {
    const rg_f64 first = rg_div(rg_f64_of(1), denominator);
    const rg_fraction_sum fraction = {first, first, first};
    return fraction;
}

// Adds a level to the fraction in the lanes of `goes_on`, and returns those that need another.
RG_INLINE rg_mask rg_extend_fraction(rg_mask goes_on, rg_fraction_sum *fraction, rg_f64 numerator,
                                     rg_f64 denominator) {
    const rg_f64 part = rg_mul(numerator, fraction->inverse);
    fraction->inverse = rg_div(rg_f64_of(1), rg_add(denominator, part));
    fraction->change = rg_select(
        goes_on, rg_mul(fraction->change, rg_mul(-part, fraction->inverse)), rg_f64_of(0));
    fraction->sum = rg_add(fraction->sum, fraction->change);
    return goes_on & rg_below(rg_mul(fraction->sum, rg_f64_of(0x1p-50)), rg_abs(fraction->change));
}

// ---- The gamma distribution ----

// The next two functions guess the quantile, for a shape of up to 8. The first solves u = (1 -
// e^-z)^a. That distribution has tails of the same form as the gamma's, so the quantile is z times
// a smooth function.
RG_INLINE rg_f64 rg_gamma_guess_root(rg_f64 log_u, rg_f64 a) {
    const rg_exp_parts root = rg_split_exp(rg_max(rg_div(log_u, a), rg_f64_of(-100)));
    const rg_f64 small_z = rg_fma(root.scale, root.excess, root.scale);
    const rg_f64 rest = rg_fma(-root.scale, root.excess, rg_sub(rg_f64_of(1), root.scale));
    return rg_select(rg_below(small_z, rg_f64_of(0x1p-20)), small_z, rg_minus_log(rest));
}

RG_INLINE rg_f64 rg_gamma_guess_of_root(rg_f64 z, rg_f64 a) {
    const rg_f64 sqrt_z = rg_sqrt(z);
    return rg_mul(z, rg_gamma_guess_ratio(rg_div(sqrt_z, rg_add(sqrt_z, rg_f64_of(5))),
                                          rg_div(a, rg_add(a, rg_f64_of(16)))));
}

// The lower tail over the density of ln x. That is the sum over n of x^n / (a (a + 1) ... (a + n)),
// which is kept as one fraction so that it needs one division. Nothing overflows within the 128
// terms, since a is below 53.
RG_INLINE rg_f64 rg_gamma_lower_ratio(rg_mask goes_on, rg_f64 a, rg_f64 x) {
    rg_f64 power = rg_f64_of(1);
    rg_f64 numerator = power;
    rg_f64 denominator = a;
    rg_f64 final_numerator = numerator;
    rg_f64 final_denominator = denominator;
    for (int turn = 0; turn < 32 && rg_any(goes_on); turn++) {
        RG_UNROLL
        for (int k = 0; k < 4; k++) {
            a = rg_add(a, rg_f64_of(1));
            power = rg_mul(power, x);
            numerator = rg_fma(numerator, a, power);
            denominator = rg_mul(denominator, a);
        }
        final_numerator = rg_select(goes_on, numerator, final_numerator);
        final_denominator = rg_select(goes_on, denominator, final_denominator);
        goes_on &= rg_below(rg_mul(numerator, rg_f64_of(0x1p-52)), power);
    }
    return rg_div(final_numerator, final_denominator);
}

// The upper tail over the density of ln x, by Legendre's continued fraction.
RG_INLINE rg_f64 rg_gamma_upper_ratio(rg_mask goes_on, rg_f64 a, rg_f64 x) {
    rg_f64 denominator = rg_add(rg_sub(x, a), rg_f64_of(1));
    rg_fraction_sum fraction = rg_start_fraction(denominator);
    for (int level = 1; level < RG_MOST_TERMS && rg_any(goes_on); level++) {
        const rg_f64 k = rg_f64_of(level);
        denominator = rg_add(denominator, rg_f64_of(2));
        goes_on = rg_extend_fraction(goes_on, &fraction, rg_mul(k, rg_sub(a, k)), denominator);
    }
    return fraction.sum;
}

// A gamma quantile is found by calling the next four functions in order, and this struct holds what
// they pass on. Each function is one long chain of operations, so a loop over an array is quicker
// if it takes many vectors through one function before it starts the next.
typedef struct {
    rg_f64 u, a;
    rg_f64 log_u, z;          // For a shape below 8: ln u, and the result of rg_gamma_guess_root().
    rg_f64 inverse_factorial; // 1 / Gamma(a + 1)
    rg_f64 x, density;        // The density is that of ln x.
    rg_mask is_open;          // In these lanes x is still only a guess.
} rg_gamma_search;

RG_INLINE rg_gamma_search rg_gamma_begin_search(rg_f64 u, rg_f64 a) {
    const rg_mask is_small = rg_below(a, rg_f64_of(8));
    const rg_f64 one = rg_f64_of(1);
    rg_gamma_search search = {u, a, one, one, one, one, one, is_small};
    // For a large shape, a polynomial in the normal quantile is exact enough, unless that is far in
    // a tail. From a shape of 53 on, it never is.
    if (rg_any(rg_not(is_small))) {
        const rg_f64 inverse = rg_div(one, a);
        const rg_f64 score = rg_mul(rg_standard_normal(u), rg_sqrt(inverse));
        const rg_f64 s = rg_clamp(score, -1.25, 1.25);
        search.x = rg_fma(a, rg_fma(s, rg_gamma_limit(s), one), rg_gamma_correction(s, inverse));
        search.is_open |= rg_below(rg_f64_of(1.25), rg_abs(score));
    }
    if (rg_any(is_small)) {
        search.log_u = rg_lane_log(u);
        search.z = rg_gamma_guess_root(search.log_u, a);
    }
    return search;
}

RG_INLINE void rg_gamma_make_guess(rg_gamma_search *search) {
    if (!rg_any(search->is_open))
        return;
    const rg_mask is_small = rg_below(search->a, rg_f64_of(8));
    const rg_f64 a = search->a = rg_select(search->is_open, search->a, rg_f64_of(1));
    search->inverse_factorial = rg_inverse_factorial(a);
    if (!rg_any(is_small))
        return;
    search->x = rg_select(is_small, rg_gamma_guess_of_root(search->z, a), search->x);
    // So near to 0, the distribution function is x^a / Gamma(a + 1) to the last bit.
    const rg_mask is_tiny = is_small & rg_below(search->log_u, rg_mul(a, rg_f64_of(-42)));
    if (rg_any(is_tiny)) {
        const rg_f64 log_x =
            rg_div(rg_sub(search->log_u, rg_lane_log(search->inverse_factorial)), a);
        search->x = rg_select(is_tiny, rg_exp_above_zero(log_x), search->x);
        search->is_open &= rg_not(is_tiny);
    }
}

RG_INLINE void rg_gamma_find_density(rg_gamma_search *search) {
    if (!rg_any(search->is_open))
        return;
    const rg_f64 at = rg_select(search->is_open, search->x, rg_f64_of(1));
    search->density = rg_mul(rg_mul(search->a, search->inverse_factorial),
                             rg_lane_exp(rg_fma(search->a, rg_lane_log(at), -at)));
}

// Returns the quantile. The upper tail is taken as negative, so that both tails rise with x.
RG_INLINE rg_f64 rg_gamma_finish_search(rg_gamma_search search) {
    const rg_f64 u = search.u;
    const rg_f64 a = search.a;
    const rg_mask is_upper = rg_below(rg_f64_of(1 - 0x1p-8), u);
    const rg_f64 goal = rg_select(is_upper, rg_sub(u, rg_f64_of(1)), u);
    for (int step = 0; step < RG_MOST_NEWTON_STEPS && rg_any(search.is_open); step++) {
        const rg_f64 at = rg_select(search.is_open, search.x, rg_f64_of(1));
        rg_f64 ratio = rg_gamma_lower_ratio(search.is_open & rg_not(is_upper), a, at);
        if (rg_any(search.is_open & is_upper))
            ratio =
                rg_select(is_upper, -rg_gamma_upper_ratio(search.is_open & is_upper, a, at), ratio);
        const rg_f64 wanted_ratio = rg_div(goal, search.density);
        const rg_f64 t = rg_clamp(rg_sub(wanted_ratio, ratio), -1, 1);
        const rg_log_slopes slopes = {rg_sub(a, at), -at, -at, -at};
        search.x = rg_select(search.is_open, rg_last_step(at, t, slopes), search.x);
        search.is_open &= rg_not(rg_is_near_root(t, slopes));
        if (rg_any(search.is_open)) {
            const rg_f64 newton = rg_mul(rg_lane_log(rg_div(wanted_ratio, ratio)), ratio);
            search.x = rg_select(search.is_open, rg_mul(at, rg_lane_exp(newton)), search.x);
            rg_gamma_find_density(&search);
        }
    }
    return search.x;
}

RG_INLINE rg_f64 rg_gamma_quantile(rg_f64 u, rg_f64 a) {
    rg_gamma_search search = rg_gamma_begin_search(u, a);
    rg_gamma_make_guess(&search);
    rg_gamma_find_density(&search);
    return rg_gamma_finish_search(search);
}

// ---- The beta distribution ----

// The lower tail over the density of the log odds, by the continued fraction of DiDonato and Morris
// (1992), in which nothing cancels. y is 1 - x, and `slope` is a y - b x.
RG_INLINE rg_f64 rg_beta_lower_ratio(rg_mask goes_on, rg_f64 a, rg_f64 b, rg_f64 x, rg_f64 y,
                                     rg_f64 slope) {
    const rg_f64 one = rg_f64_of(1);
    const rg_f64 slope_and_1 = rg_add(slope, one);
    rg_f64 inverse = rg_div(one, rg_add(a, one)); // 1 / (a + 2 m - 1), at the start of level m
    rg_fraction_sum fraction = rg_start_fraction(rg_mul(rg_mul(a, slope_and_1), inverse));
    for (int level = 1; level < RG_MOST_TERMS && rg_any(goes_on); level++) {
        const rg_f64 m = rg_f64_of(level);
        const rg_f64 scaled_x = rg_mul(x, inverse);
        const rg_f64 shared = rg_mul(rg_mul(m, rg_sub(b, m)), scaled_x);
        const rg_f64 earlier_a = rg_add(a, rg_f64_of(level - 1));
        const rg_f64 numerator =
            rg_mul(rg_mul(earlier_a, rg_add(earlier_a, b)), rg_mul(shared, scaled_x));
        inverse = rg_div(one, rg_add(a, rg_f64_of(2 * level + 1)));
        const rg_f64 denominator =
            rg_fma(rg_mul(rg_add(a, m), inverse), rg_fma(m, rg_add(y, one), slope_and_1),
                   rg_add(m, shared));
        goes_on = rg_extend_fraction(goes_on, &fraction, numerator, denominator);
    }
    return fraction.sum;
}

// Roughly the odds at which the lower tail is v, where both shapes are large. This is formula
// 26.5.22 of Abramowitz and Stegun.
RG_INLINE rg_f64 rg_beta_guess_by_normal(rg_f64 v, rg_f64 a, rg_f64 b) {
    const rg_f64 half = rg_f64_of(0.5);
    const rg_f64 w = rg_standard_normal(v);
    const rg_f64 of_a = rg_div(half, rg_sub(a, half));
    const rg_f64 of_b = rg_div(half, rg_sub(b, half));
    const rg_f64 mean = rg_mul(rg_add(of_a, of_b), half);
    const rg_f64 lambda = rg_fma(rg_mul(w, w), rg_f64_of(1.0 / 6), -half);
    const rg_f64 spread = rg_sqrt(rg_fma(rg_mul(lambda, mean), mean, mean));
    const rg_f64 skew = rg_mul(
        rg_sub(of_b, of_a), rg_fma(mean, rg_f64_of(-2.0 / 3), rg_add(lambda, rg_f64_of(5.0 / 6))));
    return rg_mul(rg_div(a, b), rg_lane_exp(rg_mul(rg_fma(w, spread, skew), rg_f64_of(2))));
}

// The same, where one shape is below 8 and the other is at least 1. If a is the smaller, then
// -ln(1 - x) is nearly a multiple of a gamma variable of shape a. Otherwise -ln x is, with shape b.
RG_INLINE rg_f64 rg_beta_guess_by_gamma(rg_f64 v, rg_f64 a, rg_f64 b) {
    const rg_f64 one = rg_f64_of(1);
    const rg_mask is_mirrored = rg_below(b, a);
    const rg_f64 shape = rg_min(rg_min(a, b), rg_f64_of(8));
    // The guess need not be exact, so 1 - v is kept far enough from 1 for its plain logarithm.
    const rg_f64 u = rg_select(is_mirrored, rg_min(rg_sub(one, v), rg_f64_of(1 - 0x1p-53)), v);
    const rg_f64 gamma = rg_gamma_guess_of_root(rg_gamma_guess_root(rg_lane_log(u), shape), shape);
    const rg_f64 inverse = rg_div(one, rg_fma(rg_sub(shape, one), rg_f64_of(0.5), rg_max(a, b)));
    const rg_f64 bend = rg_mul(rg_mul(rg_sub(shape, one), rg_add(rg_add(shape, one), gamma)),
                               rg_mul(rg_mul(inverse, inverse), rg_f64_of(1.0 / 24)));
    // With a shape below 1, the correction could otherwise change the sign far in the tail.
    const rg_f64 factor = rg_max(rg_add(one, bend), rg_f64_of(0.5));
    const rg_exp_parts power = rg_split_exp(rg_mul(rg_mul(gamma, inverse), factor));
    const rg_f64 odds = rg_fma(power.scale, power.excess, rg_sub(power.scale, one));
    return rg_select(is_mirrored, rg_div(one, odds), odds);
}

// ln(share), where `excess` is share - 1. It uses whichever of the two has kept more digits.
RG_INLINE rg_f64 rg_log_of_share(rg_f64 share, rg_f64 excess) {
    const rg_f64 one = rg_f64_of(1);
    const rg_mask is_far = rg_below(excess, rg_f64_of(-0.5));
    const rg_f64 sum = rg_select(is_far, share, rg_add(one, excess));
    const rg_f64 lost = rg_select(is_far, rg_f64_of(0), rg_sub(excess, rg_sub(sum, one)));
    return rg_add(rg_lane_log(sum), rg_div(lost, sum));
}

// Improves a guess at the odds at which the lower tail is v, in the lanes of `is_open`. They are at
// least `lowest`. `log_peak` is the logarithm of the greatest density of the log odds.
RG_INLINE rg_f64 rg_solve_beta(rg_mask is_open, rg_f64 v, rg_f64 a, rg_f64 b, rg_f64 log_peak,
                               rg_f64 lowest, rg_f64 odds) {
    const rg_f64 one = rg_f64_of(1);
    const rg_f64 both = rg_add(a, b);
    const rg_f64 inverse_a = rg_div(one, a);
    const rg_f64 inverse_b = rg_div(one, b);
    for (int step = 0; step < RG_MOST_NEWTON_STEPS && rg_any(is_open); step++) {
        const rg_f64 at = rg_select(is_open, rg_min(rg_max(odds, lowest), rg_f64_of(0x1p60)), one);
        const rg_f64 y = rg_div(one, rg_add(one, at));
        const rg_f64 x = rg_mul(at, y);
        const rg_f64 slope = rg_fma(a, y, -rg_mul(b, x));
        const rg_f64 of_x =
            rg_log_of_share(rg_mul(rg_mul(x, both), inverse_a), rg_mul(-slope, inverse_a));
        const rg_f64 of_y =
            rg_log_of_share(rg_mul(rg_mul(y, both), inverse_b), rg_mul(slope, inverse_b));
        const rg_f64 log_density = rg_fma(a, of_x, rg_fma(b, of_y, log_peak));
        const rg_f64 inverse_density = rg_lane_exp(-log_density);
        // The continued fraction converges only up to about the mean. Beyond that, it is used for
        // the upper tail.
        const rg_mask is_low = rg_below(rg_mul(x, rg_add(both, rg_f64_of(2))), rg_add(a, one));
        const rg_f64 fraction = rg_beta_lower_ratio(
            is_open, rg_select(is_low, a, b), rg_select(is_low, b, a), rg_select(is_low, x, y),
            rg_select(is_low, y, x), rg_select(is_low, slope, -slope));
        const rg_f64 ratio = rg_select(is_low, fraction, rg_sub(inverse_density, fraction));
        const rg_f64 t = rg_clamp(rg_fma(v, inverse_density, -ratio), -1, 1);
        const rg_f64 xy = rg_mul(x, y);
        const rg_f64 second = rg_mul(-both, xy);
        const rg_log_slopes slopes = {slope, second, rg_mul(second, rg_sub(y, x)),
                                      rg_mul(second, rg_fma(xy, rg_f64_of(-6), one))};
        odds = rg_select(is_open, rg_last_step(at, t, slopes), odds);
        is_open &= rg_not(rg_is_near_root(t, slopes));
        if (rg_any(is_open)) {
            const rg_f64 log_shortfall = rg_sub(rg_lane_log(rg_div(v, ratio)), log_density);
            odds = rg_select(is_open, rg_mul(at, rg_lane_exp(rg_mul(log_shortfall, ratio))), odds);
        }
    }
    return odds;
}

// Above the median, this finds 1 - x instead, whose distribution has the shapes the other way
// round.
RG_INLINE rg_f64 rg_beta_quantile(rg_f64 u, rg_f64 alpha, rg_f64 beta) {
    const rg_f64 one = rg_f64_of(1);
    const rg_mask is_upper = rg_below(rg_f64_of(0.5), u);
    const rg_f64 v = rg_select(is_upper, rg_sub(one, u), u);
    const rg_f64 a = rg_select(is_upper, beta, alpha);
    const rg_f64 b = rg_select(is_upper, alpha, beta);
    const rg_f64 log_peak =
        rg_sub(rg_add(rg_log_scaled_inverse_gamma(a), rg_log_scaled_inverse_gamma(b)),
               rg_log_scaled_inverse_gamma(rg_add(a, b)));
    const rg_f64 log_beta_function =
        -rg_fma(a, rg_lane_log1p(rg_div(b, a)), rg_fma(b, rg_lane_log1p(rg_div(a, b)), log_peak));

    // The lower tail is at most odds^a / (a B(a, b)), and near 0 it equals that to the last bit.
    const rg_f64 log_lowest = rg_div(rg_add(rg_lane_log(rg_mul(v, a)), log_beta_function), a);
    const rg_f64 lowest = rg_exp_above_zero(log_lowest);
    const rg_mask is_open = rg_below(rg_f64_of(-55), log_lowest);

    const rg_mask has_small_shape = rg_below(rg_min(a, b), rg_f64_of(8));
    const rg_mask is_u_shaped = rg_below(rg_max(a, b), one);
    const rg_mask by_normal = is_open & rg_not(has_small_shape);
    const rg_mask by_gamma = is_open & has_small_shape & rg_not(is_u_shaped);
    const rg_mask by_upper_end = is_open & is_u_shaped & rg_below(b, rg_mul(v, rg_add(a, b)));
    rg_f64 odds = lowest;
    if (rg_any(by_normal))
        odds = rg_select(by_normal, rg_beta_guess_by_normal(v, a, b), odds);
    if (rg_any(by_gamma))
        odds = rg_select(by_gamma, rg_beta_guess_by_gamma(v, a, b), odds);
    if (rg_any(by_upper_end)) {
        const rg_f64 log_upper = rg_add(rg_lane_log(rg_mul(rg_sub(one, v), b)), log_beta_function);
        odds = rg_select(by_upper_end, rg_lane_exp(rg_div(-log_upper, b)), odds);
    }
    odds = rg_solve_beta(is_open, v, a, b, log_peak, lowest, odds);
    return rg_min(rg_div(rg_select(is_upper, one, odds), rg_add(one, odds)),
                  rg_f64_of(1 - 0x1p-53));
}
