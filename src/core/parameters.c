#include "core/parameters.h"

#include <math.h>

#include "base/float_mode.h"
#include "base/status.h"
#include "maths/mrg32k3a.h"
#include "maths/value.h"
#include "recipe/recipe.h"

#define REFUSE(...) RG_FAIL(RANDGRID_BAD_RECIPE, __VA_ARGS__)

static const rg_draw_range mrg_range = {
    .unit = 0x1.000000d00000bp-32,
    .pair_floor = 1,
    .pair_unit = 1.0 / RG_MRG_M1,
    .mirror = RG_MRG_M1 + 1,
    .stretch_shift = 25,
    .middle = (RG_MRG_M1 + 1) / 2,
};

static const rg_draw_range twister_range = {
    .unit = 0x1p-32,
    .bias = 0x1p-33,
    .pair_unit = 0x1p-32,
    .biasf = 0x1p-33f,
    .mirror = UINT32_MAX,
    .stretch_shift = 31,
    .middle = 1U << 31,
};

static rg_scaling affine(double scale, double shift) {
    return (rg_scaling){
        .scale = scale, .shift = shift, .scalef = (float)scale, .shiftf = (float)shift};
}

static rg_scaling between(double low, double high) {
    rg_scaling scaling = affine(high - low, low);
    scaling.lowest = nextafter(low, INFINITY);
    scaling.highest = nextafter(high, -INFINITY);
    scaling.scalef = (float)high - (float)low;
    scaling.lowestf = nextafterf((float)low, INFINITY);
    scaling.highestf = nextafterf((float)high, -INFINITY);
    scaling.is_standard = low == 0 && high == 1;
    return scaling;
}

static rg_precision precision_of(const randgrid_recipe *recipe) {
    if (recipe->type == RANDGRID_FLOAT64)
        return recipe->resolution == 53 ? RG_FLOAT64_PAIR : RG_FLOAT64;
    return recipe->type == RANDGRID_FLOAT32 ? RG_FLOAT32 : RG_WORD;
}

static double extreme_value(const rg_transform *transform, uint32_t draw) {
    const rg_draw_range *range = &transform->range;
    if (transform->precision == RG_FLOAT32)
        return rg_valuef(transform->distribution, transform, draw);
    return rg_value(transform->distribution, transform,
                    transform->precision == RG_FLOAT64 ? rg_fraction(range, draw)
                                                       : rg_pair_fraction(range, draw, draw));
}

static randgrid_status check_finite(const rg_transform *transform, const char *options) {
    const uint32_t lowest = (uint32_t)transform->range.pair_floor;
    const bool single = transform->precision == RG_FLOAT32;
    if (isfinite(single ? transform->scaling.scalef : transform->scaling.scale) &&
        isfinite(extreme_value(transform, lowest)) &&
        isfinite(extreme_value(transform, transform->range.mirror - lowest)))
        return RANDGRID_OK;
    return REFUSE("%s could give values that are not finite in %s", options,
                  single ? "float32" : "float64");
}

static randgrid_status check_scale(const rg_transform *transform, const char *option) {
    if (!(transform->scaling.scale > 0))
        return REFUSE("%s must be above 0", option);
    if (transform->precision == RG_FLOAT32 && !(transform->scaling.scalef > 0))
        return REFUSE("%s must be above 0 when rounded to float32", option);
    return RANDGRID_OK;
}

static __attribute__((noinline)) randgrid_status build(const randgrid_recipe *recipe,
                                                       rg_transform *transform) {
    *transform = (rg_transform){.distribution = recipe->distribution,
                                .precision = precision_of(recipe),
                                .range = rg_is_mrg(recipe) ? mrg_range : twister_range};
    rg_scaling *scaling = &transform->scaling;
    switch ((randgrid_distribution)recipe->distribution) {
    case RANDGRID_UNIFORM:
        *scaling = between(recipe->low, recipe->high);
        RG_TRY(check_finite(transform, "--low and --high"));
        if (transform->precision == RG_FLOAT32 ? scaling->lowestf > scaling->highestf
                                               : scaling->lowest > scaling->highest)
            return REFUSE("--low must be below --high, with a value of the type between them");
        break;
    case RANDGRID_EXPONENTIAL:
        *scaling = affine(recipe->mean, 0);
        RG_TRY(check_scale(transform, "--mean"));
        return check_finite(transform, "--mean");
    case RANDGRID_NORMAL:
        *scaling = affine(recipe->stddev, recipe->mean);
        RG_TRY(check_scale(transform, "--stddev"));
        return check_finite(transform, "--mean and --stddev");
    case RANDGRID_BITS:
        break;
    }
    return RANDGRID_OK;
}

static randgrid_status build_in_standard_mode(const randgrid_recipe *recipe,
                                              rg_transform *transform) {
    const rg_float_mode saved = rg_float_mode_enter();
    const randgrid_status status = build(recipe, transform);
    rg_float_mode_leave(saved);
    return status;
}

randgrid_status rg_parameters_check(const randgrid_recipe *recipe) {
    rg_transform unused;
    return build_in_standard_mode(recipe, &unused);
}

rg_transform rg_transform_of(const randgrid_recipe *recipe) {
    rg_transform transform;
    (void)build_in_standard_mode(recipe, &transform);
    return transform;
}
