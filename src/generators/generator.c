#include "generators/generator.h"

#define ENTRY(constant, name) [constant] = &rg_##name,
const rg_generator *const rg_generators[RG_GENERATOR_COUNT] = {RG_GENERATORS(ENTRY)};

const rg_draw_range rg_word_range = RG_WORD_RANGE;
