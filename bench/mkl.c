// Prints the seconds that MKL's VSL takes to make COUNT values, into a buffer that stays in cache.
//
//     bench_mkl GENERATOR uniform|exponential|normal|box-muller|bits float64|float32 COUNT [values]
//
// or gamma (of shape 2.5), or poisson-ptpe or poisson-poisnorm (of mean 30, as int32), or
// normal-53 (the quantile of a 53-bit uniform, where MKL's own doubles take one 32-bit draw). With
// `values` it writes the values, and no time.
#include <mkl_vml.h>
#include <mkl_vsl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

enum { AT_ONCE = 8192 };

// MKL's quickest mode for the quantile keeps only half of a double's bits, so this takes the next.
static int fill_with_53_bits(VSLStreamStatePtr stream, double *buffer) {
    static unsigned MKL_INT64 words[AT_ONCE];
    const int status = viRngUniformBits64(VSL_RNG_METHOD_UNIFORMBITS64_STD, stream, AT_ONCE, words);
    // The bits become the significand of a number from 1 to 2, which the compiler can vectorise.
    for (size_t k = 0; k < AT_ONCE; k++) {
        const unsigned MKL_INT64 bits = words[k] >> 12 | 0x3ff0000000000000;
        memcpy(&buffer[k], &bits, sizeof bits);
        buffer[k] -= 1 - 0x1p-53;
    }
    vmdCdfNormInv(AT_ONCE, buffer, buffer, VML_LA);
    return status;
}

static int fill(VSLStreamStatePtr stream, const char *distribution, bool single, void *buffer) {
    if (strcmp(distribution, "uniform") == 0)
        return single ? vsRngUniform(VSL_RNG_METHOD_UNIFORM_STD, stream, AT_ONCE, buffer, 0, 1)
                      : vdRngUniform(VSL_RNG_METHOD_UNIFORM_STD, stream, AT_ONCE, buffer, 0, 1);
    if (strcmp(distribution, "normal-53") == 0)
        return fill_with_53_bits(stream, buffer);
    const int gamma = VSL_RNG_METHOD_GAMMA_GNORM;
    if (strcmp(distribution, "gamma") == 0)
        return single ? vsRngGamma(gamma, stream, AT_ONCE, buffer, 2.5f, 0, 1)
                      : vdRngGamma(gamma, stream, AT_ONCE, buffer, 2.5, 0, 1);
    if (strcmp(distribution, "poisson-ptpe") == 0)
        return viRngPoisson(VSL_RNG_METHOD_POISSON_PTPE, stream, AT_ONCE, buffer, 30);
    if (strcmp(distribution, "poisson-poisnorm") == 0)
        return viRngPoisson(VSL_RNG_METHOD_POISSON_POISNORM, stream, AT_ONCE, buffer, 30);
    const int exponential = VSL_RNG_METHOD_EXPONENTIAL_ICDF;
    if (strcmp(distribution, "exponential") == 0)
        return single ? vsRngExponential(exponential, stream, AT_ONCE, buffer, 0, 1)
                      : vdRngExponential(exponential, stream, AT_ONCE, buffer, 0, 1);
    const bool inverts = strcmp(distribution, "normal") == 0;
    const int normal = inverts ? VSL_RNG_METHOD_GAUSSIAN_ICDF : VSL_RNG_METHOD_GAUSSIAN_BOXMULLER2;
    if (inverts || strcmp(distribution, "box-muller") == 0)
        return single ? vsRngGaussian(normal, stream, AT_ONCE, buffer, 0, 1)
                      : vdRngGaussian(normal, stream, AT_ONCE, buffer, 0, 1);
    return viRngUniformBits(VSL_RNG_METHOD_UNIFORMBITS_STD, stream, AT_ONCE, buffer);
}

static int generator_named(const char *name) {
    static const struct {
        const char *name;
        int number;
    } generators[] = {{"mrg32k3a", VSL_BRNG_MRG32K3A},
                      {"mt2203", VSL_BRNG_MT2203},
                      {"mt19937", VSL_BRNG_MT19937},
                      {"philox", VSL_BRNG_PHILOX4X32X10},
                      {"sfmt19937", VSL_BRNG_SFMT19937},
                      {"ars5", VSL_BRNG_ARS5},
                      {"mcg31", VSL_BRNG_MCG31},
                      {"mcg59", VSL_BRNG_MCG59},
                      {"r250", VSL_BRNG_R250}};
    for (size_t k = 0; k < sizeof generators / sizeof *generators; k++)
        if (strcmp(name, generators[k].name) == 0)
            return generators[k].number;
    return -1;
}

int main(int argc, char **argv) {
    static _Alignas(64) double buffer[AT_ONCE];
    if (argc != 5 && argc != 6)
        return 2;
    const bool single = strcmp(argv[3], "float32") == 0;
    const long long count = strtoll(argv[4], NULL, 10);
    VSLStreamStatePtr stream;
    // The first fill loads MKL's kernels, which is left out of its time.
    if (vslNewStream(&stream, generator_named(argv[1]), 1) || fill(stream, argv[2], single, buffer))
        return 1;
    const double started = rg_now();
    for (long long made = 0; made < count; made += AT_ONCE)
        if (fill(stream, argv[2], single, buffer) ||
            (argc == 6 && fwrite(buffer, single ? 4 : 8, AT_ONCE, stdout) != AT_ONCE))
            return 1;
    if (argc == 5)
        printf("%.6f\n", rg_now() - started);
    return 0;
}
