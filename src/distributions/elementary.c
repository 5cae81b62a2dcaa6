#include "distributions/elementary.h"

#include <math.h>

#include "maths/lanes.h"

// ln 2 in two parts. The high part has so few bits that its product with any exponent is exact.
#define LN_2_HIGH 0x1.62e42feep-1
#define LN_2_LOW 0x1.a39ef35793c76p-33

// Taylor's series, whose first term left out is below 2^-60 for |r| up to 0.35.
static double small_expm1(double r) {
    static const double inverses[] = {1. / 2, 1. / 3,  1. / 4,  1. / 5,  1. / 6,  1. / 7, 1. / 8,
                                      1. / 9, 1. / 10, 1. / 11, 1. / 12, 1. / 13, 1. / 14};
    double sum = 0;
    for (int k = 12; k >= 0; k--)
        sum = r * inverses[k] * (1 + sum);
    return r + r * sum;
}

static double power_of_two(int exponent) { return rg_from_bits((uint64_t)(exponent + 1023) << 52); }

double rg_exp(double y) {
    y = rg_max(rg_min(y, 800), -800);
    const int k = (int)(y * 0x1.71547652b82fep0 + (y < 0 ? -0.5 : 0.5));
    const double r = (y - k * LN_2_HIGH) - k * LN_2_LOW;
    // The power of two is applied in two halves, so that only the final result can overflow or be
    // subnormal.
    return (1 + small_expm1(r)) * power_of_two(k / 2) * power_of_two(k - k / 2);
}

double rg_expm1(double y) { return fabs(y) < 0.35 ? small_expm1(y) : rg_exp(y) - 1; }

// x = 2^k m with m between sqrt(1/2) and sqrt(2), and ln m = 2 atanh((m - 1) / (m + 1)).
double rg_log(double x) {
    const int k = (int)((rg_bits(x) + 0x95f62 * (UINT64_C(1) << 32)) >> 52) - 1023;
    const double m = rg_from_bits(rg_bits(x) - ((uint64_t)k << 52));
    const double s = (m - 1) / (m + 1);
    double sum = 0;
    for (int power = 23; power > 1; power -= 2)
        sum = s * s * (1.0 / power + sum);
    return k * LN_2_HIGH + (2 * s + (2 * s * sum + k * LN_2_LOW));
}

// ln(1 + x) / x hardly changes where 1 + x rounds, so it can be taken at the rounded sum.
double rg_log1p(double x) {
    const double sum = 1 + x;
    return sum == 1 ? x : rg_log(sum) * (x / (sum - 1));
}
