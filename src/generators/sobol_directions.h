// Joe and Kuo's direction numbers.
#pragma once

#include "maths/sobol.h"

// With their bits reversed.
void rg_sobol_columns(uint32_t dimension, uint32_t columns[RG_SOBOL_COLUMNS]);
