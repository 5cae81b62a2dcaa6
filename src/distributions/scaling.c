#include "distributions/scaling.h"

#include <math.h>

#include "maths/mapped.h"

void rg_extreme_values(const rg_mapping *mapping, double extremes[2]) {
    const rg_transform *transform = &mapping->transform;
    const uint32_t lowest = (uint32_t)transform->range.pair_floor;
    const bool is_pair = transform->precision == RG_FLOAT64_PAIR;
    for (int end = 0; end < 2; end++) {
        const uint32_t draw = end ? transform->range.mirror - lowest : lowest;
        extremes[end] = transform->precision == RG_FLOAT32
                            ? rg_mappedf(transform->distribution, mapping, draw)
                            : rg_mapped(transform->distribution, is_pair, mapping, draw, draw);
    }
}

randgrid_status rg_check_finite(const rg_mapping *mapping, const char *options) {
    const rg_transform *transform = &mapping->transform;
    const bool single = transform->precision == RG_FLOAT32;
    double extremes[2];
    rg_extreme_values(mapping, extremes);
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
