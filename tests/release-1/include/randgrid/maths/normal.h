// Normal values by inversion.
//
// One rational function of u (1 - u), with positive coefficients, covers all but 0.4% of draws, so
// most vectors and warps need no logarithm. A lane takes the tail by its own u alone.
#pragma once

#include "fraction.h"
#include "logarithm.h"

RG_INLINE rg_f64 rg_normal(const rg_scaling *scaling, rg_f64 u) {
    const rg_f64 edge = rg_f64_of(0x1p-9);
    const rg_f64 q = rg_sub(u, rg_f64_of(0.5));
    const rg_f64 product = rg_fma(-u, u, u);
    const rg_f64 slope = rg_f64_of(0x1.40d931ff62706p+1);
    rg_f64 x = rg_mul(q, rg_fma(rg_mul(q, q), rg_normal_centre(product), slope));
    if (rg_any_below(product, edge)) {
        const rg_f64 t = rg_sqrt(rg_minus_log(rg_min(u, rg_sub(rg_f64_of(1), u))));
        const rg_f64 lower = rg_fma(t, rg_f64_of(-1.5), rg_normal_tail(rg_sub(t, rg_f64_of(2.5))));
        x = rg_if_below(product, edge, rg_if_below(q, rg_f64_of(0), lower, -lower), x);
    }
    return rg_fma(rg_f64_of(scaling->scale), x, rg_f64_of(scaling->shift));
}

RG_INLINE rg_f32 rg_normalf(const rg_scaling *scaling, const rg_draw_range *range, rg_u32 draw) {
    const rg_f32 edge = rg_f32_of(0x1p-9f);
    const rg_f32 q = rg_centredf(range, draw);
    const rg_f32 nearer = rg_nearerf(range, draw);
    const rg_f32 product = rg_fmaf(-nearer, nearer, nearer);
    const rg_f32 slope = rg_f32_of(0x1.40d932p+1f);
    rg_f32 x = rg_mulf(q, rg_fmaf(rg_mulf(q, q), rg_normal_centref(product), slope));
    if (rg_any_belowf(product, edge)) {
        const rg_f32 t = rg_sqrtf(rg_minus_logf(rg_f32_of(0), nearer));
        const rg_f32 lower =
            rg_fmaf(t, rg_f32_of(-1.5f), rg_normal_tailf(rg_subf(t, rg_f32_of(2.5f))));
        x = rg_if_belowf(product, edge, rg_if_belowf(q, rg_f32_of(0), lower, -lower), x);
    }
    return rg_fmaf(rg_f32_of(scaling->scalef), x, rg_f32_of(scaling->shiftf));
}
