// The parts of the gamma distribution that the chi-square distribution shares.
#pragma once

#include "distributions/distribution.h"

// Sets up the table for `factor` times a gamma variable. The factor is built into the table, and is
// not applied afterwards as a scale is. A refusal names `option`.
randgrid_status rg_map_by_gamma(double alpha, double factor, const char *option,
                                rg_mapping *mapping);
rg_theory rg_gamma_theory(double alpha, double scale);
