// From the text of an option's value to a number or a name. A refusal names the option
// (given without its dashes) and quotes the text.
#pragma once

#include "recipe/fields.h"

// 1000000, 1_000_000, 1e6, 2.5e3, 2^20 or 0x100000.
randgrid_status rg_parse_whole(const char *option, const char *text, uint64_t least, uint64_t most,
                               uint64_t *number);
randgrid_status rg_parse_signed(const char *option, const char *text, int64_t *number);

// "inf" is taken, for the recipe to judge.
randgrid_status rg_parse_real(const char *option, const char *text, double *number);

// In any letter case.
randgrid_status rg_parse_choice(const char *option, const char *text, rg_choices *choices,
                                uint32_t *choice);

// Ends the text before any white space that follows it, and gives its start after any before it.
char *rg_trim(char *text);

// The same, and also without any brackets around it.
char *rg_unwrap(char *text);
