// One of every kind of value from <randgrid/draw.h>, for comparing its bits between builds. Every
// parameter is put together from bits, so that no flag of the compiler's can change it.
#pragma once

#include <randgrid/draw.h>

enum { SAMPLE_VALUES = 18 };

// A number from 2^lowest up to 2^(lowest + octaves). Half of them have few digits, as floats do.
RG_FUNCTION double sample_parameter(randgrid_draws *draws, int lowest, uint32_t octaves) {
    const uint32_t word = randgrid_draw_bits(draws);
    const uint64_t digits = rg_bits(randgrid_draw_uniform(draws)) << 12 >> 12;
    const uint64_t exponent = (uint64_t)(1023 + lowest) + (word >> 1) % octaves;
    return rg_from_bits(exponent << 52 | (word & 1 ? digits : digits >> 29 << 29));
}

RG_FUNCTION void draw_sample(randgrid_key key, uint64_t id, uint64_t *bits) {
    randgrid_draws draws = randgrid_draws_of(key, id);
    const double mean = sample_parameter(&draws, -12, id % 4 ? 22 : 42);
    const int64_t trials = (int64_t)sample_parameter(&draws, -1, id % 4 ? 11 : 31);
    const double probability = sample_parameter(&draws, id % 2 ? -2 : -20, id % 2 ? 2 : 20);
    const double shape = sample_parameter(&draws, -6, id % 4 ? 12 : 35);
    const double alpha = sample_parameter(&draws, -4, id % 3 ? 9 : 20);
    const double beta = sample_parameter(&draws, -4, id % 5 ? 9 : 20);
    const double small = sample_parameter(&draws, -65, 64);
    const double tail = id % 2 ? small : rg_min(rg_sub(1, small), 1 - 0x1p-53);
    *bits++ = rg_bitsf(randgrid_draw_uniformf(&draws));
    *bits++ = rg_bitsf(randgrid_draw_normalf(&draws));
    *bits++ = rg_bitsf(randgrid_draw_exponentialf(&draws));
    *bits++ = rg_bits(randgrid_draw_normal(&draws));
    *bits++ = rg_bits(randgrid_draw_exponential(&draws));
    *bits++ = (uint64_t)randgrid_draw_integer(&draws, -7, trials);
    for (int turn = 0; turn < 2; turn++) {
        const double u = turn ? tail : randgrid_draw_uniform(&draws);
        *bits++ = rg_bits(randgrid_quantile_normal(u));
        *bits++ = (uint64_t)randgrid_quantile_poisson(u, id % 97 ? mean : rg_from_bits(id));
        *bits++ = (uint64_t)randgrid_quantile_binomial(u, trials,
                                                       id % 89 ? probability : rg_from_bits(id));
        *bits++ = rg_bits(randgrid_quantile_gamma(u, shape));
        *bits++ = rg_bits(randgrid_quantile_beta(u, alpha, beta));
        *bits++ = (uint64_t)randgrid_quantile_poisson(u, rg_from_bits(0x7ff8000000000000 + id));
    }
}
