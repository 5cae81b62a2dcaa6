// The distributions' tail probabilities by their textbook formulas: series and continued fractions
// in long double, with MPFR for the factors that would cancel. They share nothing with the product.
#pragma once

#include <stdbool.h>

#include <randgrid/randgrid.h>

// P(X <= x), or P(X > x), for a recipe whose shift and scale are the standard ones.
long double tail_probability(const randgrid_recipe *recipe, long double x, bool is_upper);
