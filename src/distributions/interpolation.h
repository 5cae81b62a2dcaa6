// The polynomial through some points, by Newton's divided differences.
#pragma once

// The points are (t[j], x[j]), and x is overwritten. The coefficients come lowest power first.
static inline void rg_interpolate(int terms, const double *t, double *x, double *coefficients) {
    for (int order = 1; order < terms; order++)
        for (int j = terms - 1; j >= order; j--)
            x[j] = (x[j] - x[j - 1]) / (t[j] - t[j - order]);
    for (int power = 0; power < terms; power++)
        coefficients[power] = 0;
    for (int j = terms - 1; j >= 0; j--) {
        for (int power = terms - 1; power > 0; power--)
            coefficients[power] = coefficients[power - 1] - t[j] * coefficients[power];
        coefficients[0] = x[j] - t[j] * coefficients[0];
    }
}
