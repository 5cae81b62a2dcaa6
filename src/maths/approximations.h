// Written by derive_coefficients.py. These are the bits of sequence version 1.
#pragma once

#include "lanes.h"

RG_COEFFICIENTS(rg_atanh_series_n, 0x1.5555555555592p-1, 0x1.999999997fe74p-2, 0x1.24924941e6eb7p-2,
                0x1.c71c5211637f7p-3, 0x1.74663d54987ep-3, 0x1.39a1e18a35405p-3,
                0x1.2f03ef689e0e5p-3);

// (2 atanh(s) - 2 s) / s^3, where x = s^2.
// On [0, 0.02944]; adds a relative error of 2^-59.1 to the final result.
RG_INLINE rg_f64 rg_atanh_series(rg_f64 x) {
    rg_f64 n0 = rg_f64_of(RG_LIST(rg_atanh_series_n)[6]);
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_atanh_series_n)[5]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_atanh_series_n)[4]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_atanh_series_n)[3]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_atanh_series_n)[2]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_atanh_series_n)[1]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_atanh_series_n)[0]));
    return n0;
}

// (x - ln(1 + x)) / x^2.
// On [-0.33334, 0.33334]; adds a relative error of 2^-26.6 to the final result.
RG_INLINE rg_f32 rg_log_seriesf(rg_f32 x) {
    rg_f32 n0 = rg_f32_of(0x1.0915b4p-3f);
    n0 = rg_fmaf(n0, x, rg_f32_of(-0x1.1ed32p-3f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.f26b4ap-4f));
    n0 = rg_fmaf(n0, x, rg_f32_of(-0x1.1ebe02p-3f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.55a6dp-3f));
    n0 = rg_fmaf(n0, x, rg_f32_of(-0x1.99d1fap-3f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.fffe88p-3f));
    n0 = rg_fmaf(n0, x, rg_f32_of(-0x1.555502p-2f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1p-1f));
    return n0;
}

RG_COEFFICIENTS(rg_normal_centre_n, 0x1.730d84cf5e759p+4, 0x1.2af9f1fd5f785p+18,
                0x1.a05f27cd6a006p+29, 0x1.9e945c3d0a92ep+39, 0x1.693f34441ab4bp+48,
                0x1.31151f513c4a7p+56, 0x1.07b9077bc8b42p+63, 0x1.df05b482a173bp+68,
                0x1.cb5257f17af9ep+73, 0x1.ca13d82b25be1p+77, 0x1.c8f23f4c4ce6p+80,
                0x1.a6b32d064d2edp+82, 0x1.392c9995758fcp+83, 0x1.089770b46e4a4p+82,
                0x1.d17d66561ad1dp+75);

RG_COEFFICIENTS(rg_normal_centre_d, 0x1p+0, 0x1.fa32f29e94445p+13, 0x1.995fb3e74db07p+25,
                0x1.d3137d88e2ab7p+35, 0x1.d25dd1dd299c6p+44, 0x1.c6d4d841970a6p+52,
                0x1.cc8749a94ced1p+59, 0x1.f4544a832d829p+65, 0x1.27947eb16c744p+71,
                0x1.7aaafc64f6e73p+75, 0x1.01aa124a11001p+79, 0x1.64b29e2ccaae5p+81,
                0x1.cfab52d008761p+82, 0x1.e56f482de4c2cp+82, 0x1.1cf50311a3953p+81);

// (quantile(u) / q - sqrt(2 pi)) / q^2, where q = u - 1/2 and x = u (1 - u).
// On [0.0019531, 0.25]; adds a relative error of 2^-54.7 to the final result.
RG_INLINE rg_f64 rg_normal_centre(rg_f64 x) {
    const rg_f64 x2 = rg_mul(x, x);
    rg_f64 n0 = rg_f64_of(RG_LIST(rg_normal_centre_n)[14]);
    rg_f64 n1 = rg_f64_of(RG_LIST(rg_normal_centre_n)[13]);
    n0 = rg_fma(n0, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[12]));
    n1 = rg_fma(n1, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[11]));
    n0 = rg_fma(n0, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[10]));
    n1 = rg_fma(n1, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[9]));
    n0 = rg_fma(n0, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[8]));
    n1 = rg_fma(n1, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[7]));
    n0 = rg_fma(n0, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[6]));
    n1 = rg_fma(n1, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[5]));
    n0 = rg_fma(n0, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[4]));
    n1 = rg_fma(n1, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[3]));
    n0 = rg_fma(n0, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[2]));
    n1 = rg_fma(n1, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[1]));
    n0 = rg_fma(n0, x2, rg_f64_of(RG_LIST(rg_normal_centre_n)[0]));
    n0 = rg_fma(n1, x, n0);
    rg_f64 d0 = rg_f64_of(RG_LIST(rg_normal_centre_d)[14]);
    rg_f64 d1 = rg_f64_of(RG_LIST(rg_normal_centre_d)[13]);
    d0 = rg_fma(d0, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[12]));
    d1 = rg_fma(d1, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[11]));
    d0 = rg_fma(d0, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[10]));
    d1 = rg_fma(d1, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[9]));
    d0 = rg_fma(d0, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[8]));
    d1 = rg_fma(d1, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[7]));
    d0 = rg_fma(d0, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[6]));
    d1 = rg_fma(d1, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[5]));
    d0 = rg_fma(d0, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[4]));
    d1 = rg_fma(d1, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[3]));
    d0 = rg_fma(d0, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[2]));
    d1 = rg_fma(d1, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[1]));
    d0 = rg_fma(d0, x2, rg_f64_of(RG_LIST(rg_normal_centre_d)[0]));
    d0 = rg_fma(d1, x, d0);
    return rg_div(n0, d0);
}

// (quantile(u) / q - sqrt(2 pi)) / q^2, where q = u - 1/2 and x = u (1 - u).
// On [0.0019531, 0.25]; adds a relative error of 2^-24.6 to the final result.
RG_INLINE rg_f32 rg_normal_centref(rg_f32 x) {
    rg_f32 n0 = rg_f32_of(0x1.38466p+33f);
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.19477p+36f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.38c71p+34f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.0e03a4p+30f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.c21f9ap+23f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.589452p+15f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.43d7b6p+4f));
    rg_f32 d0 = rg_f32_of(0x1.a8bbb4p+35f);
    d0 = rg_fmaf(d0, x, rg_f32_of(0x1.04fc1ap+35f));
    d0 = rg_fmaf(d0, x, rg_f32_of(0x1.028ed4p+32f));
    d0 = rg_fmaf(d0, x, rg_f32_of(0x1.11ef68p+27f));
    d0 = rg_fmaf(d0, x, rg_f32_of(0x1.420272p+20f));
    d0 = rg_fmaf(d0, x, rg_f32_of(0x1.7169f6p+11f));
    d0 = rg_fmaf(d0, x, rg_f32_of(0x1p+0f));
    return rg_divf(n0, d0);
}

RG_COEFFICIENTS(rg_normal_tail_n, 0x1.b8aca28ee2f89p-1, 0x1.5f5f3e1252869p+0, 0x1.e48617606e0b9p-1,
                0x1.68e8978e29061p-2, 0x1.37f4baadf0833p-4, 0x1.441c5aaf57b1bp-7,
                0x1.7d65e1c4ba152p-11, 0x1.6d5c797a1ae06p-16);

RG_COEFFICIENTS(rg_normal_tail_d, 0x1p+0, 0x1.adb1ffe4ad8cfp+0, 0x1.3000108ceb082p+0,
                0x1.bf3d89f9c78efp-2, 0x1.5a232d4512a89p-4, 0x1.fed872630b47bp-8,
                0x1.0af844476d371p-12, -0x1.a9226c4e0f67cp-27, 0x1.1cdee8c80053bp-33);

// 1.5 t - |quantile(u)|, where t = sqrt(-ln min(u, 1 - u)) and x = t - 2.5.
// On [-0.003, 4.22]; adds a relative error of 2^-58.5 to the final result.
RG_INLINE rg_f64 rg_normal_tail(rg_f64 x) {
    rg_f64 n0 = rg_f64_of(RG_LIST(rg_normal_tail_n)[7]);
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_normal_tail_n)[6]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_normal_tail_n)[5]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_normal_tail_n)[4]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_normal_tail_n)[3]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_normal_tail_n)[2]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_normal_tail_n)[1]));
    n0 = rg_fma(n0, x, rg_f64_of(RG_LIST(rg_normal_tail_n)[0]));
    rg_f64 d0 = rg_f64_of(RG_LIST(rg_normal_tail_d)[8]);
    d0 = rg_fma(d0, x, rg_f64_of(RG_LIST(rg_normal_tail_d)[7]));
    d0 = rg_fma(d0, x, rg_f64_of(RG_LIST(rg_normal_tail_d)[6]));
    d0 = rg_fma(d0, x, rg_f64_of(RG_LIST(rg_normal_tail_d)[5]));
    d0 = rg_fma(d0, x, rg_f64_of(RG_LIST(rg_normal_tail_d)[4]));
    d0 = rg_fma(d0, x, rg_f64_of(RG_LIST(rg_normal_tail_d)[3]));
    d0 = rg_fma(d0, x, rg_f64_of(RG_LIST(rg_normal_tail_d)[2]));
    d0 = rg_fma(d0, x, rg_f64_of(RG_LIST(rg_normal_tail_d)[1]));
    d0 = rg_fma(d0, x, rg_f64_of(RG_LIST(rg_normal_tail_d)[0]));
    return rg_div(n0, d0);
}

// 1.5 t - |quantile(u)|, where t = sqrt(-ln min(u, 1 - u)) and x = t - 2.5.
// On [-0.003, 2.29]; adds a relative error of 2^-27.3 to the final result.
RG_INLINE rg_f32 rg_normal_tailf(rg_f32 x) {
    rg_f32 n0 = rg_f32_of(0x1.406522p-8f);
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.dff254p-5f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.744424p-2f));
    n0 = rg_fmaf(n0, x, rg_f32_of(0x1.b8aca2p-1f));
    rg_f32 d0 = rg_f32_of(0x1.d9c5cap-5f);
    d0 = rg_fmaf(d0, x, rg_f32_of(0x1.0329bap-1f));
    d0 = rg_fmaf(d0, x, rg_f32_of(0x1p+0f));
    return rg_divf(n0, d0);
}
