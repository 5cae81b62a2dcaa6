// One value at a time, for one-lane targets. The switches vanish where `distribution` is constant.
// Any number that is not a distribution's gives the plain fraction.
#pragma once

#include <randgrid/randgrid.h>

#include "distributions.h"

RG_INLINE double rg_value(uint32_t distribution, const rg_transform *transform, double u) {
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
