// Shifting and scaling a standard value, and the checks that go with that.
#pragma once

#include "base/status.h"
#include "maths/table.h"

static inline rg_scaling rg_affine(double scale, double shift) {
    return (rg_scaling){
        .scale = scale, .shift = shift, .scalef = (float)scale, .shiftf = (float)shift};
}

// A parameter as the values' type holds it.
static inline double rg_rounded(const rg_transform *transform, double parameter) {
    return transform->precision == RG_FLOAT32 ? (double)(float)parameter : parameter;
}

// The least value of the type above a bound. Above 0 it is the least normal one.
double rg_value_above(const rg_transform *transform, double bound);

// The value that is made of this draw, twice over if it takes two.
double rg_value_of_draw(const rg_mapping *mapping, uint32_t draw);

// The values of the lowest and the highest draws.
void rg_extreme_values(const rg_mapping *mapping, double extremes[2]);

// Each refusal names `options`.
randgrid_status rg_check_scale(const rg_transform *transform, const char *options);
randgrid_status rg_check_finite(const rg_mapping *mapping, const char *options);
randgrid_status rg_refuse_overflow(bool single, const char *options);
randgrid_status rg_refuse_extreme(const char *options);

// Above 0, and not so large that the law is lost in rounding.
randgrid_status rg_check_shape_parameter(double parameter, const char *option);

// Scales a table's values, which are above 0, and keeps them so.
randgrid_status rg_scale_positive(rg_mapping *mapping, double scale, const char *options);
