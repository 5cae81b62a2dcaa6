// A continuous distribution from its density alone, with no incomplete gamma or beta function.
#pragma once

#include "distributions/table_builder.h"

// The distribution is that of value(y), for a variable y in which its ends are not singular. Both
// functions are given the parameters, and may use only correctly rounded operations.
typedef struct {
    // The log density of y. It must be concave, have its greatest value 0 at y = 0, and be analytic
    // within 1.5 of the real line.
    double (*log_density)(const double *parameters, double y);
    double (*value)(const double *parameters, double y); // It must rise with y.
    double parameters[4];
    double first, last; // y's range
    rg_law law;         // Every member but `quantile` must be set.
} rg_density;

randgrid_status rg_map_by_density(const rg_density *density, rg_mapping *mapping);
