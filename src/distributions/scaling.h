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

// The values of the lowest and the highest draws.
void rg_extreme_values(const rg_mapping *mapping, double extremes[2]);

// Each refusal names `options`.
randgrid_status rg_check_scale(const rg_transform *transform, const char *options);
randgrid_status rg_check_finite(const rg_mapping *mapping, const char *options);
