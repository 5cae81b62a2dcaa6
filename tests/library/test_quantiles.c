// The quantile functions of <randgrid/draw.h> against the distributions' exact tails, and the
// functions for arrays against those. An argument multiplies the number of cases.
#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <stdio.h>

#include <randgrid/draw.h>
#include <randgrid/quantile_arrays.h>

#include "cpu/quantiles.h"
#include "maths/software_fma.h"
#include "support/cases.h"
#include "support/tails.h"
#include "support/testing.h"

typedef long double real;

static seeded_dice dice = {28};
static long effort = 1;

static double unit(void) { return ((double)(roll(&dice) >> 12) + 0.5) * 0x1p-52; }

// The ends of the range come up often.
static double log_uniform(double low, double high) {
    const uint64_t choice = roll_below(&dice, 24);
    return choice < 2 ? (choice ? high : low) : fmin(low * pow(high / low, unit()), high);
}

// Half of these are in the tails, out to both ends.
static double any_fraction(void) {
    const uint64_t choice = roll_below(&dice, 4);
    return choice == 0   ? log_uniform(0x1p-65, 0.5)
           : choice == 1 ? 1 - log_uniform(0x1p-53, 0.5)
                         : unit();
}

// ---- Continuous distributions ----

// The limit of docs/distributions.md: x is within a relative epsilon of the quantile of a tail that
// is within a relative epsilon of u's, give or take the least normal number.
static void assert_near_quantile(const randgrid_recipe *recipe, double u, double x, real epsilon) {
    const bool is_upper = u > 0.5;
    const real tail = is_upper ? 1 - u : u;
    const real top = recipe->distribution == RANDGRID_BETA ? 1 : INFINITY;
    const real at_low = tail_probability(recipe, fmaxl(x * (1 - epsilon) - DBL_MIN, 0), is_upper);
    const real at_high =
        tail_probability(recipe, fminl(x * (1 + epsilon) + DBL_MIN, top), is_upper);
    if (!(x >= DBL_MIN && x < top && fminl(at_low, at_high) <= tail * (1 + epsilon) &&
          fmaxl(at_low, at_high) >= tail * (1 - epsilon)))
        fail_msg("shapes %a and %a, u %a: %a has a tail of %Lg to %Lg times the right one",
                 recipe->alpha, recipe->beta, u, x, at_low / tail, at_high / tail);
}

TEST(gamma_quantiles_are_within_their_limit) {
    randgrid_recipe recipe = {.distribution = RANDGRID_GAMMA};
    for (long k = 0; k < ROUNDS(20000) * effort; k++) {
        recipe.alpha = log_uniform(0.01, k % 50 == 0 ? 1e9 : 100);
        if (k % 7 == 0) // The methods change at whole numbers.
            recipe.alpha = nextafter(ceil(recipe.alpha), k % 2 ? 0 : ceil(recipe.alpha));
        const double u = any_fraction();
        assert_near_quantile(&recipe, u, randgrid_quantile_gamma(u, recipe.alpha), 0x1p-40L);
    }
}

TEST(beta_quantiles_are_within_their_limit) {
    randgrid_recipe recipe = {.distribution = RANDGRID_BETA};
    for (long k = 0; k < ROUNDS(10000) * effort; k++) {
        recipe.alpha = log_uniform(0.05, k % 2 ? 1e5 : 20);
        recipe.beta = log_uniform(0.05, k % 3 ? 1e5 : 20);
        const double u = any_fraction();
        assert_near_quantile(&recipe, u, randgrid_quantile_beta(u, recipe.alpha, recipe.beta),
                             0x1p-40L);
    }
}

TEST(normal_quantiles_have_their_tails) {
    const randgrid_recipe recipe = {
        .distribution = RANDGRID_TRUNCATED_NORMAL, .low = -INFINITY, .high = INFINITY};
    for (int k = 0; k < 500; k++) {
        const double u = any_fraction();
        const real tail = tail_probability(&recipe, randgrid_quantile_normal(u), u > 0.5);
        assert_true(fabsl(tail / fmin(u, 1 - u) - 1) < 0x1p-40L);
    }
}

// ---- Discrete distributions ----

static int64_t count_at(const randgrid_recipe *law, double u) {
    return law->distribution == RANDGRID_POISSON
               ? randgrid_quantile_poisson(u, law->mean)
               : randgrid_quantile_binomial(u, (int64_t)law->trials, law->probability);
}

static void assert_count(const randgrid_recipe *law, double u, int64_t lowest, int64_t highest) {
    if (u < 0x1p-65 || u >= 1)
        return;
    const int64_t found = count_at(law, u);
    if (found < lowest || found > highest)
        fail_msg("mean %a, trials %lu, probability %a, u %a: %ld is not from %ld to %ld", law->mean,
                 law->trials, law->probability, u, found, lowest, highest);
}

// Tries u on both sides of the step from k to k + 1. It comes closer than the manual's 2^-40, and
// far closer in the tails.
static void assert_step(const randgrid_recipe *law, int64_t k) {
    const real lower = tail_probability(law, (real)k, false);
    const real upper = tail_probability(law, (real)k, true);
    const real tail = fminl(lower, upper);
    const real margin = fminl(0x1p-42L, tail * 0x1p-24L) + (upper < lower ? 0x1p-53L : 0);
    const real step = upper < lower ? 1 - upper : lower;
    assert_count(law, (double)(step - margin), 0, k);
    assert_count(law, (double)(step + margin), k + 1,
                 law->distribution == RANDGRID_POISSON ? INT64_MAX : (int64_t)law->trials);
}

static void assert_steps_of(const randgrid_recipe *law, double mean, double variance) {
    // The two steps round a value show that it is right, in whatever tail it lies.
    const double u = any_fraction();
    const int64_t found = count_at(law, u);
    assert_true(found >= 0);
    const bool is_upper = u > 0.5;
    const real tail = is_upper ? 1 - u : u;
    const real before = tail_probability(law, (real)found - 1, is_upper);
    const real after = tail_probability(law, (real)found, is_upper);
    assert_true(fminl(before, after) <= tail * (1 + 0x1p-24L) &&
                fmaxl(before, after) >= tail * (1 - 0x1p-24L));
    assert_step(law, found);
    for (int k = 0; k < 6; k++)
        assert_step(
            law, (int64_t)fmax(0, mean + 0.5 +
                                      (2 * unit() - 1) * (k % 2 ? 9 : 3) * (sqrt(variance) + 0.5)));
}

// Most cases are where the methods meet, and where the series' error is largest.
static double any_mean(long number) {
    return number % 100 == 0 ? log_uniform(1e5, 2e9)
           : number % 4 == 1 ? log_uniform(1e-25, 10)
           : number % 4 == 2 ? log_uniform(10, 1e5)
                             : log_uniform(5, 100);
}

TEST(poisson_counts_step_where_they_should) {
    for (long k = 0; k < ROUNDS(2000) * effort; k++) {
        const randgrid_recipe law = {.distribution = RANDGRID_POISSON, .mean = any_mean(k)};
        assert_steps_of(&law, law.mean, law.mean);
    }
}

TEST(binomial_counts_step_where_they_should) {
    for (long k = 0; k < ROUNDS(2000) * effort; k++) {
        const double mean = fmin(any_mean(k), 1e9);
        const double trials =
            ceil(log_uniform(fmax(1, 2 * mean), k % 3 ? fmin(8 * mean + 9, 2e9) : 2e9));
        const bool is_mirrored = roll_below(&dice, 2) && mean / trials > 1e-15;
        const double p = is_mirrored ? 1 - mean / trials : mean / trials;
        const randgrid_recipe law = {
            .distribution = RANDGRID_BINOMIAL, .trials = (uint64_t)trials, .probability = p};
        assert_steps_of(&law, trials * p, trials * p * (1 - p));
    }
}

TEST(a_count_with_no_spread_is_certain) {
    const double fractions[] = {0x1p-65, 0.3, 0.5, 1 - 0x1p-53};
    for (size_t k = 0; k < 4; k++) {
        const double u = fractions[k];
        assert_int_equal(randgrid_quantile_poisson(u, 0), 0);
        assert_int_equal(randgrid_quantile_poisson(u, -0.0), 0);
        assert_int_equal(randgrid_quantile_poisson(u, DBL_TRUE_MIN), 0);
        assert_int_equal(randgrid_quantile_binomial(u, 0, 0.7), 0);
        assert_int_equal(randgrid_quantile_binomial(u, 2000000000, 0), 0);
        assert_int_equal(randgrid_quantile_binomial(u, 2000000000, 1), 2000000000);
    }
}

TEST(arguments_out_of_range_are_refused) {
    const double never[] = {-1, -DBL_MIN, 3e9, INFINITY, -INFINITY, NAN, -NAN};
    for (size_t k = 0; k < sizeof never / sizeof *never; k++) {
        assert_true(isnan(randgrid_quantile_normal(never[k])));
        assert_true(randgrid_quantile_poisson(never[k], 1) == INT64_MIN);
        assert_true(randgrid_quantile_poisson(0.5, never[k]) == INT64_MIN);
        assert_true(randgrid_quantile_binomial(never[k], 5, 0.5) == INT64_MIN);
        assert_true(randgrid_quantile_binomial(0.5, 5, never[k]) == INT64_MIN);
        assert_true(isnan(randgrid_quantile_gamma(never[k], 1)));
        assert_true(isnan(randgrid_quantile_gamma(0.5, never[k])));
        assert_true(isnan(randgrid_quantile_beta(never[k], 1, 1)));
        assert_true(isnan(randgrid_quantile_beta(0.5, never[k], 1)));
        assert_true(isnan(randgrid_quantile_beta(0.5, 1, never[k])));
    }
    assert_true(isnan(randgrid_quantile_normal(0)) && isnan(randgrid_quantile_normal(1)));
    assert_true(isnan(randgrid_quantile_gamma(0.5, 0.009)) &&
                isnan(randgrid_quantile_beta(0.5, 0.04, 1)));
    assert_true(randgrid_quantile_binomial(0.5, -1, 0.5) == INT64_MIN);
    assert_true(randgrid_quantile_binomial(0.5, 2000000001, 0.5) == INT64_MIN);
}

// ---- Arrays ----

enum { ELEMENTS = 40003 };
static double fractions[ELEMENTS], firsts[ELEMENTS], seconds[ELEMENTS];
static int64_t trials[ELEMENTS];
static union {
    double reals[ELEMENTS + 1];
    int64_t counts[ELEMENTS + 1];
} found, wanted;

static rg_quantile_arrays random_arrays(uint32_t distribution) {
    for (size_t k = 0; k < ELEMENTS; k++) {
        const double u = fractions[k] = k % 8 ? unit() : any_fraction();
        if (distribution == RANDGRID_POISSON) {
            firsts[k] = any_mean((long)k);
            wanted.counts[k] = randgrid_quantile_poisson(u, firsts[k]);
        } else if (distribution == RANDGRID_BINOMIAL) {
            trials[k] = (int64_t)log_uniform(0.9, k % 9 ? 1000 : 2e9);
            seconds[k] = k % 2 ? unit() : log_uniform(1e-12, 1);
            wanted.counts[k] = randgrid_quantile_binomial(u, trials[k], seconds[k]);
        } else if (distribution == RANDGRID_GAMMA) {
            firsts[k] = log_uniform(0.01, k % 9 ? 100 : 1e9);
            wanted.reals[k] = randgrid_quantile_gamma(u, firsts[k]);
        } else if (distribution == RANDGRID_BETA) {
            firsts[k] = log_uniform(0.05, k % 9 ? 100 : 1e5);
            seconds[k] = log_uniform(0.05, k % 4 ? 100 : 1e5);
            wanted.reals[k] = randgrid_quantile_beta(u, firsts[k], seconds[k]);
        } else {
            wanted.reals[k] = randgrid_quantile_normal(u);
        }
    }
    const void *first = distribution == RANDGRID_BINOMIAL ? (void *)trials : firsts;
    return (rg_quantile_arrays){distribution, ELEMENTS, fractions, first, seconds, &found};
}

TEST(arrays_have_the_headers_bits_on_every_instruction_set) {
    const uint32_t all[] = {RANDGRID_NORMAL, RANDGRID_POISSON, RANDGRID_BINOMIAL, RANDGRID_GAMMA,
                            RANDGRID_BETA};
    for (size_t k = 0; k < sizeof all / sizeof *all; k++) {
        const rg_quantile_arrays arrays = random_arrays(all[k]);
        for (size_t rank = 0; rg_kernels_available(rank); rank++) {
            rg_bad_element bad;
            memset(&found, 0, sizeof found);
            assert_ok(rg_cpu_quantiles(&arrays, rg_kernels_available(rank), 1 + rank, &bad));
            assert_true(bad.index == RG_ALL_IN_RANGE);
            assert_memory_equal(&found, &wanted, sizeof found);
        }
    }
}

TEST(an_array_names_its_first_bad_element) {
    random_arrays(RANDGRID_BETA);
    firsts[39000] = -1;
    seconds[17] = NAN;
    assert_refused(
        randgrid_quantile_beta_array(ELEMENTS, fractions, firsts, seconds, found.reals, 2),
        RANDGRID_BAD_ARGUMENT, "element 17: beta must be from 0.05 to 1e5, not nan");
    assert_refused(randgrid_quantile_gamma_array(ELEMENTS, fractions, firsts, found.reals, 2),
                   RANDGRID_BAD_ARGUMENT, "element 39000: alpha must be from 0.01 to 1e9, not -1");
    assert_refused(randgrid_quantile_poisson_array(ELEMENTS, fractions, firsts, found.counts, 1),
                   RANDGRID_BAD_ARGUMENT, "element 39000: mean");
    const double halves[] = {0.5, 0.5, 1.5};
    assert_refused(
        randgrid_quantile_binomial_array(2, halves, (int64_t[]){1, -3}, halves, found.counts, 1),
        RANDGRID_BAD_ARGUMENT, "element 1: trials must be from 0 to 2e9, not -3");
    assert_refused(
        randgrid_quantile_binomial_array(2, halves, (int64_t[]){1, 3}, halves + 1, found.counts, 1),
        RANDGRID_BAD_ARGUMENT, "element 1: probability");
    assert_refused(randgrid_quantile_normal_array(3, halves, found.reals, 1), RANDGRID_BAD_ARGUMENT,
                   "element 2: u");
    assert_refused(randgrid_quantile_gamma_array(1, halves, NULL, found.reals, 1),
                   RANDGRID_BAD_ARGUMENT, "NULL");
    assert_refused(randgrid_quantile_normal_array(1, halves, found.reals, 0), RANDGRID_BAD_ARGUMENT,
                   "threads");
    assert_ok(randgrid_quantile_gamma_array(0, NULL, NULL, NULL, 1));
}

// ---- The arithmetic ----

// Numbers with few digits make exact ties, and an addend near the product makes it cancel.
static double awkward_number(void) {
    const double x = ldexp(round(ldexp(unit(), 1 + (int)roll_below(&dice, 53))),
                           (int)roll_below(&dice, 60) - 56);
    return roll_below(&dice, 2) ? -x : x;
}

TEST(the_software_fma_equals_the_c_librarys) {
    for (long k = 0; k < 300000 * effort; k++) {
        const double a = awkward_number();
        const double b = awkward_number();
        const double c =
            k % 3 == 0 ? -a * b * (1 + ldexp(awkward_number(), -40))
                       : ldexp(awkward_number(), k % 3 == 1 ? 0 : (int)roll_below(&dice, 130) - 65);
        assert_int_equal(rg_bits(rg_software_fma(a, b, c, 53)), rg_bits(fma(a, b, c)));
        const float single = fmaf((float)a, (float)b, (float)c);
        if (fabs(c) > 0x1p-100 && fabs(a * b) > 0x1p-60)
            assert_int_equal(rg_bits(rg_software_fma((float)a, (float)b, (float)c, 24)),
                             rg_bits(single));
    }
}

int main(int count, char **words) {
    if (count > 1)
        effort = strtol(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gamma_quantiles_are_within_their_limit),
        cmocka_unit_test(beta_quantiles_are_within_their_limit),
        cmocka_unit_test(normal_quantiles_have_their_tails),
        cmocka_unit_test(poisson_counts_step_where_they_should),
        cmocka_unit_test(binomial_counts_step_where_they_should),
        cmocka_unit_test(a_count_with_no_spread_is_certain),
        cmocka_unit_test(arguments_out_of_range_are_refused),
        cmocka_unit_test(arrays_have_the_headers_bits_on_every_instruction_set),
        cmocka_unit_test(an_array_names_its_first_bad_element),
        cmocka_unit_test(the_software_fma_equals_the_c_librarys),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mpfr_free_cache();
    return failures;
}
