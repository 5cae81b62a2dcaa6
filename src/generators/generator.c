#include "generators/generator.h"

#define ENTRY(constant, name) [constant] = &rg_##name,
const rg_generator *const rg_generators[RG_GENERATOR_COUNT] = {RG_GENERATORS(ENTRY)};

const rg_draw_range rg_word_range = {
    .unit = 0x1p-32,
    .bias = 0x1p-33,
    .pair_unit = 0x1p-32,
    .biasf = 0x1p-33f,
    .mirror = UINT32_MAX,
    .stretch_shift = 31,
    .middle = 1U << 31,
};
