// Uniform values, strictly between the bounds.
#pragma once

#include "fraction.h"

RG_INLINE rg_f64 rg_uniform(const rg_scaling *scaling, rg_f64 u) {
    if (scaling->is_standard)
        return u;
    const rg_f64 x = rg_fma(rg_f64_of(scaling->scale), u, rg_f64_of(scaling->shift));
    return rg_min(rg_max(x, rg_f64_of(scaling->lowest)), rg_f64_of(scaling->highest));
}

RG_INLINE rg_f32 rg_uniformf(const rg_scaling *scaling, const rg_draw_range *range, rg_u32 draw) {
    const rg_f32 u = rg_fractionf(range, draw);
    if (scaling->is_standard)
        return u;
    const rg_f32 x = rg_fmaf(rg_f32_of(scaling->scalef), u, rg_f32_of(scaling->shiftf));
    return rg_minf(rg_maxf(x, rg_f32_of(scaling->lowestf)), rg_f32_of(scaling->highestf));
}
