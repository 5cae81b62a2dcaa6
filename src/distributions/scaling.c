#include "distributions/scaling.h"

#include <float.h>
#include <math.h>

#include "maths/mapped.h"
#include "maths/search.h"

double rg_value_above(const rg_transform *transform, double bound) {
    if (transform->precision != RG_FLOAT32)
        return bound == 0 ? DBL_MIN : nextafter(bound, INFINITY);
    const float rounded = (float)bound;
    return bound == 0 ? FLT_MIN : rounded > bound ? rounded : nextafterf(rounded, INFINITY);
}

double rg_value_of_draw(const rg_mapping *mapping, uint32_t draw) {
    const uint32_t kind = mapping->transform.kind;
    const bool single = mapping->transform.precision == RG_FLOAT32;
    const bool is_pair = RG_IS_PAIR(mapping->transform.precision);
    if (!RG_IS_SEARCHED(kind))
        return single ? rg_mappedf(kind, mapping, draw)
                      : rg_mapped(kind, is_pair, mapping, draw, draw);
    const double u = rg_float64_fraction(is_pair, mapping, draw, draw);
    if (kind != RG_SEGMENT_KIND)
        return (double)rg_searched_integer(is_pair, mapping, draw, u);
    return rg_rounded(&mapping->transform, rg_searched_real(is_pair, mapping, draw, u));
}

void rg_extreme_values(const rg_mapping *mapping, double extremes[2]) {
    const rg_draw_range *range = &mapping->transform.range;
    const uint32_t lowest = (uint32_t)range->pair_floor;
    extremes[0] = rg_value_of_draw(mapping, lowest);
    extremes[1] = rg_value_of_draw(mapping, range->mirror - lowest);
}

randgrid_status rg_refuse_overflow(bool single, const char *options) {
    return RG_BAD_RECIPE("%s could give values that are not finite in %s", options,
                         single ? "float32" : "float64");
}

randgrid_status rg_refuse_extreme(const char *options) {
    return RG_BAD_RECIPE("%s would make a distribution too extreme to meet the error limit",
                         options);
}

randgrid_status rg_check_shape_parameter(double parameter, const char *option) {
    if (parameter > 0 && parameter <= 1e12)
        return RANDGRID_OK;
    return RG_BAD_RECIPE("%s must be above 0, and at most 1e12", option);
}

randgrid_status rg_check_finite(const rg_mapping *mapping, const char *options) {
    const rg_transform *transform = &mapping->transform;
    const bool single = transform->precision == RG_FLOAT32;
    double extremes[2];
    rg_extreme_values(mapping, extremes);
    if (isfinite(single ? transform->scaling.scalef : transform->scaling.scale) &&
        isfinite(extremes[0]) && isfinite(extremes[1]))
        return RANDGRID_OK;
    return rg_refuse_overflow(single, options);
}

randgrid_status rg_check_scale(const rg_transform *transform, const char *options) {
    if (!(transform->scaling.scale > 0))
        return RG_BAD_RECIPE("%s must be above 0", options);
    if (transform->precision == RG_FLOAT32 && !(transform->scaling.scalef > 0))
        return RG_BAD_RECIPE("%s must be above 0 when rounded to float32", options);
    return RANDGRID_OK;
}

randgrid_status rg_scale_positive(rg_mapping *mapping, double scale, const char *options) {
    rg_transform *transform = &mapping->transform;
    transform->scaling = rg_affine(scale, 0);
    RG_TRY(rg_check_scale(transform, options));
    double extremes[2];
    rg_extreme_values(mapping, extremes);
    // A tiny shift keeps a value from rounding to 0. It is added only where that could happen,
    // since some processors are slow with subnormal numbers.
    if (extremes[0] < (transform->precision == RG_FLOAT32 ? 4 * FLT_TRUE_MIN : 4 * DBL_TRUE_MIN)) {
        transform->scaling.shift = DBL_TRUE_MIN;
        transform->scaling.shiftf = FLT_TRUE_MIN;
    }
    return rg_check_finite(mapping, options);
}
