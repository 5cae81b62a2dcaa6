// exp and log for building tables, from + - * and / alone, so that they give the same bits
// everywhere. Each is within about 4 ulp.
#pragma once

double rg_exp(double y);
double rg_expm1(double y);

// rg_log() takes a normal number above 0, and rg_log1p() a number above -1.
double rg_log(double x);
double rg_log1p(double x);

// Finds the polynomial through some points, by Newton's divided differences.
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
