// Turns draws into values by searching a table, one value at a time. This serves the discrete
// distributions and a user's table.
#pragma once

#include "cpu/kernels.h"

// `vectors` is the instruction set's own transform loop, which is used to turn the draws into
// fractions first.
void rg_transform_by_search(rg_transform_loop *vectors, const rg_mapping *mapping,
                            const uint32_t *first, const uint32_t *second, size_t count,
                            void *values);
