// Shifting and scaling a standard value, and the checks that go with that.
#pragma once

#include "base/status.h"
#include "maths/table.h"

static inline rg_scaling rg_affine(double scale, double shift) {
    return (rg_scaling){
        .scale = scale, .shift = shift, .scalef = (float)scale, .shiftf = (float)shift};
}

// Returns a parameter rounded to the values' type.
static inline double rg_rounded(const rg_transform *transform, double parameter) {
    return transform->precision == RG_FLOAT32 ? (double)(float)parameter : parameter;
}

// Returns the smallest value of the type that is above a bound. For a bound of 0 it is the smallest
// normal number.
double rg_value_above(const rg_transform *transform, double bound);

// Returns the value that a draw gives. If a value takes two draws, this one is used for both.
double rg_value_of_draw(const rg_mapping *mapping, uint32_t draw);

// Gives the values of the lowest and the highest draws.
void rg_extreme_values(const rg_mapping *mapping, double extremes[2]);

// These refuse parameters whose values the type cannot hold. Each message names `options`.
randgrid_status rg_check_scale(const rg_transform *transform, const char *options);
randgrid_status rg_check_finite(const rg_mapping *mapping, const char *options);
randgrid_status rg_refuse_overflow(bool single, const char *options);
randgrid_status rg_refuse_extreme(const char *options);

// Refuses a standard deviation below 0.
static inline randgrid_status rg_check_spread(double spread, const char *option) {
    return spread >= 0 ? RANDGRID_OK : RG_BAD_RECIPE("%s cannot be negative", option);
}

// Checks that a shape parameter is above 0, and not so large that rounding would hide the
// distribution's spread.
randgrid_status rg_check_shape_parameter(double parameter, const char *option);

// Scales a table whose values are all above 0, in a way that keeps them above 0.
randgrid_status rg_scale_positive(rg_mapping *mapping, double scale, const char *options);
