// Draws to values by a search, one lane at a time.
#pragma once

#include "cpu/kernels.h"

// `vectors` is a kernel's transform, which makes the fractions.
void rg_transform_by_search(rg_transform_loop *vectors, const rg_mapping *mapping,
                            const uint32_t *first, const uint32_t *second, size_t count,
                            void *values);
