// The quantile functions over arrays. Part of isa_kernels.c.
#pragma once

#include "base/integers.h"
#include "cpu/kernels.h"
#include "cpu/moves.h"
#include "maths/count_quantiles.h"
#include "maths/real_quantiles.h"

#define QUANTILE_LOOP(name, quantile)                                                              \
    static __attribute__((noinline)) void name##_quantiles(rg_quantile_batch *batch) {             \
        for (size_t k = 0; k < batch->count; k += RG_F64_LANES) {                                  \
            const rg_f64 u = load_doubles(batch->u + k);                                           \
            __attribute__((unused)) const rg_f64 first = load_doubles(batch->first + k);           \
            __attribute__((unused)) const rg_f64 second = load_doubles(batch->second + k);         \
            store_doubles(batch->u + k, quantile);                                                 \
        }                                                                                          \
    }

QUANTILE_LOOP(normal, rg_standard_normal(u))
QUANTILE_LOOP(poisson, rg_poisson_quantile(u, first))
QUANTILE_LOOP(binomial, rg_binomial_quantile(u, first, second))
QUANTILE_LOOP(beta, rg_beta_quantile(u, first, second))

static __attribute__((noinline)) void gamma_quantiles(rg_quantile_batch *batch) {
    rg_gamma_search searches[RG_QUANTILE_BATCH / RG_F64_LANES];
    const size_t vectors = rg_divide_up(batch->count, RG_F64_LANES);
    for (size_t v = 0; v < vectors; v++)
        searches[v] = rg_gamma_begin_search(load_doubles(batch->u + v * RG_F64_LANES),
                                            load_doubles(batch->first + v * RG_F64_LANES));
    for (size_t v = 0; v < vectors; v++)
        rg_gamma_make_guess(&searches[v]);
    for (size_t v = 0; v < vectors; v++)
        rg_gamma_find_density(&searches[v]);
    for (size_t v = 0; v < vectors; v++)
        store_doubles(batch->u + v * RG_F64_LANES, rg_gamma_finish_search(searches[v]));
}

static void quantiles(uint32_t distribution, rg_quantile_batch *batch) {
    // The rest of the last vector repeats an element, which costs no more work than that one.
    for (size_t k = batch->count; k % RG_F64_LANES != 0; k++) {
        batch->u[k] = batch->u[k - 1];
        batch->first[k] = batch->first[k - 1];
        batch->second[k] = batch->second[k - 1];
    }
    static void (*const loops[])(rg_quantile_batch *) = {[RANDGRID_NORMAL] = normal_quantiles,
                                                         [RANDGRID_POISSON] = poisson_quantiles,
                                                         [RANDGRID_BINOMIAL] = binomial_quantiles,
                                                         [RANDGRID_GAMMA] = gamma_quantiles,
                                                         [RANDGRID_BETA] = beta_quantiles};
    loops[distribution](batch);
}
