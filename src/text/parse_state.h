// An MRG32k3a state, as other programs print one.
#pragma once

#include "base/status.h"

// Six words, or the seven of R's .Random.seed, in the forms that R, Python, NumPy, h5dump,
// notebooks and RngStreams show them in.
randgrid_status rg_parse_state(const char *text, uint32_t state[6]);
