// Parses the text of an option's value into a number or a choice. A refusal names `option`, which
// is given without its dashes, and quotes the text.
#pragma once

#include "base/status.h"
#include "recipe/recipe.h"

// Parses a whole number from `least` to `most`, written as 1000000, 1_000_000, 1e6, 2.5e3, 2^20 or
// 0x100000.
randgrid_status rg_parse_whole(const char *option, const char *text, uint64_t least, uint64_t most,
                               uint64_t *number);
randgrid_status rg_parse_signed(const char *option, const char *text, int64_t *number);

// Parses a real number. It accepts "inf", and leaves it to the recipe's checks to refuse that.
randgrid_status rg_parse_real(const char *option, const char *text, double *number);

// Parses the name of a choice, in any letter case.
randgrid_status rg_parse_choice(const char *option, const char *text, rg_choices *choices,
                                uint32_t *choice);

// Trims white space from both ends of the text, in place, and returns its new start.
char *rg_trim(char *text);

// Trims the text, and also removes a pair of brackets around it.
char *rg_unwrap(char *text);

// Parses a shape such as path=2^20,step=64 or 512x512x512 or (1024, 64). An axis with no name gets
// an empty one.
randgrid_status rg_parse_shape(const char *text, randgrid_axis shape[RANDGRID_MOST_AXES]);

// Parses a selection such as 1000,0:64,: or path=1000,step=-1. Indices mean what they do in Python.
// An axis that is left out is taken whole.
randgrid_status rg_parse_selection(const char *text, const randgrid_recipe *recipe,
                                   randgrid_box *box);

// Parses an MRG32k3a state: six words, or the seven of R's .Random.seed. It takes the forms that R,
// Python, NumPy, h5dump, notebooks and RngStreams print.
randgrid_status rg_parse_state(const char *text, uint32_t state[6]);
