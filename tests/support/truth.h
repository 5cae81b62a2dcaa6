// Fractions as the contract defines them, and the true functions of them in long double, whose 11
// extra bits measure an error to a thousandth of an ulp.
#pragma once

#include <stdbool.h>

#include <randgrid/randgrid.h>

// A fraction as its distance from the nearer of 0 and 1, and from 1/2, both without cancellation.
typedef struct {
    long double nearer, centred;
} fraction;

double contract_fraction(const randgrid_recipe *recipe, const uint32_t draws[2]);
float contract_fractionf(const randgrid_recipe *recipe, uint32_t draw);

// The fraction against which the recipe's error is measured.
fraction true_fraction(const randgrid_recipe *recipe, const uint32_t draws[2]);

// The standard value. A normal is refined from `guess`, so a bad guess only looks worse.
long double true_value(uint32_t distribution, fraction u, double guess);

// Infinite for a value that is not finite.
double error_in_ulps(double found, long double truth, bool single);

// Sequence version 2's limit is that x be within a relative epsilon of the true value at some
// fraction within a relative epsilon of u. This gives the least epsilon, to first order.
double error_of_table(uint32_t distribution, fraction u, double found, long double truth);

// The one of those two that the recipe's limit is stated in.
double error_of(const randgrid_recipe *recipe, fraction u, double found, long double truth);
double error_limit(const randgrid_recipe *recipe);
