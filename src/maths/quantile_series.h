// Written by derive_quantile_series.py. These are the bits of the quantile functions.
#pragma once

#include "polynomial.h"

RG_COEFFICIENTS(rg_exp_series_0, 0x1.0000000000001p-1, 0x1.5555555555556p-3, 0x1.5555555553d56p-5,
                0x1.11111111109afp-7, 0x1.6c16c17890eb4p-10, 0x1.a01a01a7c73c0p-13,
                0x1.a019b8f9792eep-16, 0x1.71de0da24602dp-19, 0x1.28919ccaf9211p-22,
                0x1.af38c67fbb53ep-26);

// (e^x - 1 - x) / x^2, for |x| up to ln(2) / 2.
RG_INLINE rg_f64 rg_exp_series(rg_f64 x) { return RG_POLYNOMIAL(rg_exp_series_0, x); }

RG_COEFFICIENTS(rg_inverse_factorial_series_0, 0x1.0000000000000p+0, 0x1.2788cfc6fb597p-1,
                -0x1.4fcf4026ad44ap-1, -0x1.5815e8fe8434ep-5, 0x1.5512321c1d08ap-3,
                -0x1.59af12aef1928p-5, -0x1.3b4ab71417681p-7, 0x1.d917d67914566p-8,
                -0x1.315a5ac9dfd64p-10, -0x1.c4e44e5a87f79p-13, 0x1.0ed0837192029p-13,
                -0x1.657f14bf5e9d9p-16, -0x1.8d83330755c5dp-22, 0x1.79c0b85f80576p-21,
                -0x1.826a5aa845764p-24);

// 1 / Gamma(1 + x), for x from 0 to 1.
RG_INLINE rg_f64 rg_inverse_factorial_series(rg_f64 x) {
    return RG_POLYNOMIAL(rg_inverse_factorial_series_0, x);
}

RG_COEFFICIENTS(rg_stirling_series_0, 0x1.5555555555555p-4, -0x1.6c16c16c16c17p-9,
                0x1.a01a01a01a01ap-11, -0x1.3813813813814p-11, 0x1.b951e2b18ff23p-11,
                -0x1.f6ab0d9993c7dp-10);

// a times the error of Stirling's formula for ln Gamma(a), where x = 1 / a^2 and a >= 10.
RG_INLINE rg_f64 rg_stirling_series(rg_f64 x) { return RG_POLYNOMIAL(rg_stirling_series_0, x); }

RG_COEFFICIENTS(rg_poisson_term_1_0, -0x1.5555555555555p-3, 0x1.5555555555555p-3);

// Term 1 of the Cornish-Fisher series, where x = w^2.
RG_INLINE rg_f64 rg_poisson_term_1(rg_f64 x) { return RG_POLYNOMIAL(rg_poisson_term_1_0, x); }

RG_COEFFICIENTS(rg_poisson_term_2_0, -0x1.c71c71c71c71cp-6, -0x1.c71c71c71c71cp-7);

// Term 2 of the Cornish-Fisher series, where x = w^2.
RG_INLINE rg_f64 rg_poisson_term_2(rg_f64 x) { return RG_POLYNOMIAL(rg_poisson_term_2_0, x); }

RG_COEFFICIENTS(rg_binomial_term_2_0, -0x1.c71c71c71c71cp-6, -0x1.c71c71c71c71cp-7);
RG_COEFFICIENTS(rg_binomial_term_2_1, 0x1.8e38e38e38e39p-3, -0x1.c71c71c71c71cp-6);

// Term 2 of the Cornish-Fisher series, where x = w^2 and y = p (1 - p).
RG_INLINE rg_f64 rg_binomial_term_2(rg_f64 x, rg_f64 y) {
    rg_f64 sum = RG_POLYNOMIAL(rg_binomial_term_2_1, x);
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_binomial_term_2_0, x));
    return sum;
}

RG_COEFFICIENTS(rg_poisson_term_3_0, -0x1.43a2730abee4dp-6, 0x1.1b2e24a967083p-7,
                0x1.e573ac901e574p-9);

// Term 3 of the Cornish-Fisher series, where x = w^2.
RG_INLINE rg_f64 rg_poisson_term_3(rg_f64 x) { return RG_POLYNOMIAL(rg_poisson_term_3_0, x); }

RG_COEFFICIENTS(rg_binomial_term_3_0, -0x1.43a2730abee4dp-6, 0x1.1b2e24a967083p-7,
                0x1.e573ac901e574p-9);
RG_COEFFICIENTS(rg_binomial_term_3_1, -0x1.43a2730abee4dp-7, 0x1.1b2e24a967083p-8,
                0x1.e573ac901e574p-10);

// Term 3 of the Cornish-Fisher series, where x = w^2 and y = p (1 - p).
RG_INLINE rg_f64 rg_binomial_term_3(rg_f64 x, rg_f64 y) {
    rg_f64 sum = RG_POLYNOMIAL(rg_binomial_term_3_1, x);
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_binomial_term_3_0, x));
    return sum;
}

RG_COEFFICIENTS(rg_poisson_term_4_0, 0x1.1ac243d863734p-6, -0x1.cdda7ed755c13p-9,
                -0x1.5ceb240795cebp-10);

// Term 4 of the Cornish-Fisher series, where x = w^2.
RG_INLINE rg_f64 rg_poisson_term_4(rg_f64 x) { return RG_POLYNOMIAL(rg_poisson_term_4_0, x); }

RG_COEFFICIENTS(rg_binomial_term_4_0, 0x1.1ac243d863734p-6, -0x1.cdda7ed755c13p-9,
                -0x1.5ceb240795cebp-10);
RG_COEFFICIENTS(rg_binomial_term_4_1, -0x1.1d4988be78f11p-5, 0x1.53a5d21147018p-7,
                0x1.8a6dfc3518a6ep-9);
RG_COEFFICIENTS(rg_binomial_term_4_2, -0x1.6cee830e1deb6p-7, 0x1.af83440e53dbcp-8,
                0x1.e573ac901e574p-13);

// Term 4 of the Cornish-Fisher series, where x = w^2 and y = p (1 - p).
RG_INLINE rg_f64 rg_binomial_term_4(rg_f64 x, rg_f64 y) {
    rg_f64 sum = RG_POLYNOMIAL(rg_binomial_term_4_2, x);
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_binomial_term_4_1, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_binomial_term_4_0, x));
    return sum;
}

RG_COEFFICIENTS(rg_gamma_limit_0, 0x1.0000000000002p+0, 0x1.5555555555554p-2, 0x1.c71c71c718e41p-6,
                -0x1.e573ac901b6f3p-9, 0x1.e573acae7cb18p-13, 0x1.ed284dbab8e2fp-15,
                -0x1.ac6e3d05edf46p-16, 0x1.48c58bcbf3aadp-18, -0x1.04b6c6fd73669p-22,
                -0x1.8e2940255eb65p-23, 0x1.43cbccb3d4401p-24, -0x1.f9b2e2d387e7bp-27,
                0x1.30c5261d7078dp-31, 0x1.90857eeada1dbp-31, -0x1.5c542326fc109p-32,
                0x1.0905ce2bc9efep-34, 0x1.f5bba2f1fb686p-38, -0x1.3b2421df38209p-38);

// (L - 1) / x, where L - 1 - ln L = x^2 / 2, and |x| <= 1.25.
RG_INLINE rg_f64 rg_gamma_limit(rg_f64 x) { return RG_POLYNOMIAL(rg_gamma_limit_0, x); }

RG_COEFFICIENTS(rg_gamma_correction_0, -0x1.55555555558e6p-2, -0x1.8e38e38e32418p-3,
                -0x1.1b2e24a759335p-7, 0x1.af8344022b464p-8, -0x1.38138215ec5b0p-10,
                -0x1.f0ec6e0fa32e5p-16, 0x1.5f25c0020e4a7p-14, -0x1.b25008642ef26p-16,
                0x1.a81f0c7d5442bp-19, 0x1.7f971495e17b3p-21, -0x1.04850446a391fp-21,
                0x1.0de008049fcf3p-23, -0x1.8fd98d97abd3ap-27, -0x1.63bc24599d5fep-28,
                0x1.c6908573c3aa9p-29, -0x1.9fa7c8a2d6108p-31, -0x1.ab3a982cf36fcp-34,
                0x1.07918bb7303acp-34);
RG_COEFFICIENTS(rg_gamma_correction_1, 0x1.43a2730b68cacp-6, -0x1.6cee8366489fap-7,
                -0x1.28580d8e3c0a1p-8, 0x1.0234b6930e232p-9, -0x1.69fd565c0ed5ep-13,
                -0x1.0fbf0a19d3e9dp-13, 0x1.0c796152d4818p-14, -0x1.94a0d8a382158p-17,
                -0x1.57f0e9fc96e38p-20, 0x1.af04676f7bd98p-20, -0x1.1e2316288cf04p-21,
                0x1.2bc9b6a064cfdp-24, 0x1.f97f79d6a65b9p-26, -0x1.362dbd606887fp-26,
                0x1.ab3f8ba6a92a7p-30, 0x1.69e798ad7f329p-31);
RG_COEFFICIENTS(rg_gamma_correction_2, 0x1.d89bf4f590931p-8, 0x1.0262b54c0cb1ap-9,
                -0x1.f36274d3de305p-10, 0x1.5b980a7baf83fp-12, 0x1.44588e8ef72cbp-13,
                -0x1.c88d254787ec4p-14, 0x1.b1735efe7b2c1p-16, 0x1.2d13862283b22p-19,
                -0x1.0f04c84c54d16p-18, 0x1.a06dee2459263p-20, -0x1.62e42e69ac9d9p-23,
                -0x1.1caba9ccca832p-23, 0x1.98ba1e95f5faap-25);
RG_COEFFICIENTS(rg_gamma_correction_3, 0x1.5629cd282e150p-11, 0x1.d06dd0ddcd8d4p-10,
                -0x1.66c19514d5277p-12, -0x1.b7ffd53ac09a4p-13, 0x1.4ded5c63ec5a0p-13,
                -0x1.47324a51c7b76p-15, -0x1.cb55346fedd57p-18, 0x1.4116e7e941ff6p-17,
                -0x1.dfb0e4e020defp-19, 0x1.766dcc652434fp-24, 0x1.dd9698e38ed2cp-22,
                -0x1.dd9ce110a438cp-24);
RG_COEFFICIENTS(rg_gamma_correction_4, -0x1.4496d02f2f6a3p-10, 0x1.90049911fd661p-13,
                0x1.5b6ca80bd7ce9p-12, -0x1.d91fbcf8b8bf8p-13, 0x1.48d3aa4fc77c2p-15,
                0x1.1b2b044cf236fp-15, -0x1.95b107ea31f60p-16, 0x1.ab302f7ae4e98p-19,
                0x1.4663197685f1cp-19, -0x1.1a6216a419a50p-20);
RG_COEFFICIENTS(rg_gamma_correction_5, -0x1.e1c64e421ccd0p-12, -0x1.4d30aac77cec2p-11,
                0x1.288fd1cd0568cp-12, 0x1.e509c252e262bp-15, -0x1.9014d2bb4bdd8p-14,
                0x1.65bea15258cbbp-17, 0x1.481d43b4f1eefp-17);
RG_COEFFICIENTS(rg_gamma_correction_6, 0x1.8b698ec6b856dp-11, 0x1.91d450ab92243p-16,
                -0x1.02eb9a0cf4252p-12, 0x1.78ea57dd64a17p-14);

// The gamma quantile less a L, where x = w / sqrt(a) and y = 1 / a <= 1/8.
RG_INLINE rg_f64 rg_gamma_correction(rg_f64 x, rg_f64 y) {
    rg_f64 sum = RG_POLYNOMIAL(rg_gamma_correction_6, x);
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_correction_5, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_correction_4, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_correction_3, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_correction_2, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_correction_1, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_correction_0, x));
    return sum;
}

RG_COEFFICIENTS(rg_gamma_guess_ratio_0, 0x1.1fe8c401e94e8p-1, 0x1.70cde2d523c58p-7,
                -0x1.02270d03b9e39p+0, 0x1.631a32a46b05ep+5, -0x1.b370dd8ac41e5p+8,
                0x1.3159b5689fad2p+11, -0x1.e472c9c90b8e1p+12, 0x1.ae5bdf1485852p+13,
                -0x1.91a92aa146850p+13, 0x1.33c93b263fd8bp+12);
RG_COEFFICIENTS(rg_gamma_guess_ratio_1, 0x1.d1d0ca80ed883p+2, 0x1.0c48d7dedee16p+0,
                0x1.3089109d71f3dp+4, -0x1.b07861b5f71b8p+9, 0x1.059095fe6e33dp+13,
                -0x1.62fd6e99f7146p+15, 0x1.12d7aa01c8fb6p+17, -0x1.e1d8b5e2bde7dp+17,
                0x1.bf56f4d7832c3p+17, -0x1.56c9fd55b2008p+16);
RG_COEFFICIENTS(rg_gamma_guess_ratio_2, 0x1.534a0e7e32d9dp+0, -0x1.301e37186b5f9p+4,
                0x1.83d5f95c41e32p+4, 0x1.c67e5f0dd91a2p+8, -0x1.490b98e5688e7p+12,
                0x1.2a7038e867a08p+14, -0x1.bc49646be9671p+14, 0x1.da78270816691p+13);
RG_COEFFICIENTS(rg_gamma_guess_ratio_3, 0x1.6b3843562b3efp+4, 0x1.0950158cd43ffp+6,
                -0x1.b92027b50d3d6p+7, 0x1.24515fd169909p+7);
RG_COEFFICIENTS(rg_gamma_guess_ratio_4, -0x1.12ccb8c78630dp+5, -0x1.1e65038f91083p+6,
                0x1.7d51460cfe4fap+6);
RG_COEFFICIENTS(rg_gamma_guess_ratio_5, 0x1.9da480878d996p+5);

// Roughly the gamma quantile over z, where x = sqrt(z) / (sqrt(z) + 5), y = a / (a + 16), u = (1 -
// e^-z)^a, z <= 47 and a <= 8.
RG_INLINE rg_f64 rg_gamma_guess_ratio(rg_f64 x, rg_f64 y) {
    rg_f64 sum = RG_POLYNOMIAL(rg_gamma_guess_ratio_5, x);
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_guess_ratio_4, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_guess_ratio_3, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_guess_ratio_2, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_guess_ratio_1, x));
    sum = rg_fma(sum, y, RG_POLYNOMIAL(rg_gamma_guess_ratio_0, x));
    return sum;
}
