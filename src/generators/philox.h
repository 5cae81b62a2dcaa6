// Where a recipe's paths lie among Philox's substreams.
#pragma once

#include "maths/philox.h"

rg_philox_keys rg_philox_keys_of(uint64_t seed);

// The same values in the plainest shape: nt = 1 where np = 1, and one long path where the draws are
// in storage order.
rg_philox_grid rg_philox_grid_simplified(const rg_philox_grid *grid);
