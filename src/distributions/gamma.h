// What the gamma distribution lends to the chi-square.
#pragma once

#include "distributions/distribution.h"

// The factor is part of the standard value, as against a scale. A refusal names `option`.
randgrid_status rg_map_by_gamma(double alpha, double factor, const char *option,
                                rg_mapping *mapping);
rg_theory rg_gamma_theory(double alpha, double scale);
