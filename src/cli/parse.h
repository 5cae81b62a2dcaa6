// From the text of an option's value to a number, a name or a state. A refusal names the option
// (given without its dashes) and quotes the text.
#pragma once

#include "base/status.h"

// 1000000, 1_000_000, 1e6, 2.5e3, 2^20 or 0x100000.
randgrid_status rg_parse_whole(const char *option, const char *text, uint64_t least, uint64_t most,
                               uint64_t *number);
randgrid_status rg_parse_real(const char *option, const char *text, double *number);

// In any letter case. `choices` ends with NULL.
randgrid_status rg_parse_choice(const char *option, const char *text, const char *const *choices,
                                uint32_t *choice);

// Six words, or R's .Random.seed as R prints it.
randgrid_status rg_parse_state(const char *text, uint32_t state[6]);
