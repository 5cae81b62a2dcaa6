// Where a recipe's paths lie among Philox's substreams.
#pragma once

#include "maths/philox.h"

rg_philox_keys rg_philox_keys_of(uint64_t seed);

// Returns a grid with the same values in the simplest shape. If np = 1 it gets nt = 1, and if its
// draws are in storage order it becomes one long path.
rg_philox_grid rg_philox_grid_simplified(const rg_philox_grid *grid);
