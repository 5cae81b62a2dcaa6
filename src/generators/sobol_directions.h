// Joe and Kuo's direction numbers.
#pragma once

#include "maths/sobol.h"

// Gives the direction numbers of one dimension, each with its bits reversed.
void rg_sobol_columns(uint32_t dimension, uint32_t columns[RG_SOBOL_COLUMNS]);
