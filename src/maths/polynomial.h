// Evaluates a polynomial from a list of its coefficients, which has the lowest power first.
#pragma once

#include "lanes.h"

#define RG_POLYNOMIAL(list, x) rg_polynomial(RG_LIST(list), (int)(sizeof(list) / sizeof(double)), x)

// Returns c[first] + c[first + step] x + c[first + 2 step] x^2 and so on, by Horner's rule.
RG_INLINE rg_f64 rg_horner(const double *c, int count, int first, int step, rg_f64 x) {
    const int last = (count - 1 - first) / step;
    rg_f64 sum = rg_f64_of(c[first + last * step]);
    RG_UNROLL
    for (int k = last - 1; k >= 0; k--)
        sum = rg_fma(sum, x, rg_f64_of(c[first + k * step]));
    return sum;
}

// A long polynomial is split into its even and its odd powers, which a processor works on at once.
RG_INLINE rg_f64 rg_polynomial(const double *c, int count, rg_f64 x) {
    if (count < 7)
        return rg_horner(c, count, 0, 1, x);
    const rg_f64 square = rg_mul(x, x);
    return rg_fma(rg_horner(c, count, 1, 2, square), x, rg_horner(c, count, 0, 2, square));
}
