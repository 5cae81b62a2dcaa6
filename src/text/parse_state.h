// An MRG32k3a state, as other programs print one.
#pragma once

#include "base/status.h"

// Parses six words, or the seven of R's .Random.seed. It takes the forms that R, Python, NumPy,
// h5dump, notebooks and RngStreams print.
randgrid_status rg_parse_state(const char *text, uint32_t state[6]);
