// Seeded random boxes, and a check of one against ordinary fills.
#pragma once

#include "support/cases.h"

typedef struct {
    randgrid_recipe recipe; // often with a shape
    randgrid_box box;
    size_t array_bytes;
} box_case;

enum { GHOST_BYTE = 0x77 };

// The box has at most about `most` values.
box_case random_box(seeded_dice *dice, randgrid_generator generator, uint64_t most);
box_case random_box_of_paths(seeded_dice *dice, uint64_t most);

// The array was all GHOST_BYTE before the box was filled.
void assert_box_is_right(const box_case *given, const char *array);
