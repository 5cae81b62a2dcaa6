// Turns draws into one value by a formula, for targets with one lane. The compiler removes the
// switches where their arguments are constant. A `distribution` that has no formula gives the plain
// fraction.
#pragma once

#include <randgrid/randgrid.h>

#include "distributions.h"

// `second` counts only where the value takes a pair of draws.
RG_INLINE double rg_value(uint32_t distribution, bool is_pair, const rg_transform *transform,
                          uint32_t first, uint32_t second) {
    const double u = is_pair ? rg_pair_fraction(&transform->range, first, second)
                             : rg_fraction(&transform->range, first);
    switch (distribution) {
#define RG_CASE(constant, name)                                                                    \
    case constant:                                                                                 \
        return rg_##name(&transform->scaling, u);
        RG_DISTRIBUTIONS(RG_CASE)
#undef RG_CASE
    default:
        return u;
    }
}

RG_INLINE float rg_valuef(uint32_t distribution, const rg_transform *transform, uint32_t draw) {
    switch (distribution) {
#define RG_CASE(constant, name)                                                                    \
    case constant:                                                                                 \
        return rg_##name##f(&transform->scaling, &transform->range, draw);
        RG_DISTRIBUTIONS(RG_CASE)
#undef RG_CASE
    default:
        return rg_fractionf(&transform->range, draw);
    }
}
