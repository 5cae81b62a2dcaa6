#include "distributions/scaling.h"

#include <math.h>

#include "maths/value.h"

void rg_extreme_values(const rg_transform *transform, double extremes[2]) {
    const uint32_t lowest = (uint32_t)transform->range.pair_floor;
    const bool is_pair = transform->precision == RG_FLOAT64_PAIR;
    for (int end = 0; end < 2; end++) {
        const uint32_t draw = end ? transform->range.mirror - lowest : lowest;
        extremes[end] = transform->precision == RG_FLOAT32
                            ? rg_valuef(transform->distribution, transform, draw)
                            : rg_value(transform->distribution, is_pair, transform, draw, draw);
    }
}

randgrid_status rg_check_finite(const rg_transform *transform, const char *options) {
    const bool single = transform->precision == RG_FLOAT32;
    double extremes[2];
    rg_extreme_values(transform, extremes);
    if (isfinite(single ? transform->scaling.scalef : transform->scaling.scale) &&
        isfinite(extremes[0]) && isfinite(extremes[1]))
        return RANDGRID_OK;
    return RG_BAD_RECIPE("%s could give values that are not finite in %s", options,
                         single ? "float32" : "float64");
}

randgrid_status rg_check_scale(const rg_transform *transform, const char *options) {
    if (!(transform->scaling.scale > 0))
        return RG_BAD_RECIPE("%s must be above 0", options);
    if (transform->precision == RG_FLOAT32 && !(transform->scaling.scalef > 0))
        return RG_BAD_RECIPE("%s must be above 0 when rounded to float32", options);
    return RANDGRID_OK;
}
