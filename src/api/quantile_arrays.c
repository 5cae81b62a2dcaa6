// The public functions for the quantiles of whole arrays.
#include <randgrid/quantile_arrays.h>

#include <inttypes.h>
#include <randgrid/bindings.h>

#include "cpu/quantiles.h"
#include "cuda/gpu.h"
#include "maths/quantile_ranges.h"
#include "recipe/recipe.h"

// Returns how many parameters a distribution's quantile function has, or -1 if there is none.
static int parameters_of(uint32_t distribution) {
    switch (distribution) {
    case RANDGRID_NORMAL:
        return 0;
    case RANDGRID_POISSON:
    case RANDGRID_GAMMA:
        return 1;
    case RANDGRID_BINOMIAL:
    case RANDGRID_BETA:
        return 2;
    default:
        return -1;
    }
}

static randgrid_status check_arrays(const rg_quantile_arrays *arrays) {
    const int parameters = parameters_of(arrays->distribution);
    if (parameters < 0)
        return RG_REFUSAL("distribution %u has no quantile function", arrays->distribution);
    const void *const pointers[] = {arrays->values, arrays->u, arrays->first, arrays->second};
    for (int k = 0; arrays->count > 0 && k < 2 + parameters; k++)
        if (!pointers[k] || (uintptr_t)pointers[k] % RG_QUANTILE_ELEMENT_BYTES != 0)
            return RG_REFUSAL("the pointer to an array is NULL, or is not aligned for its type");
    return RANDGRID_OK;
}

static randgrid_status refuse(uint64_t index, const char *name, const char *range, double given) {
    char text[RG_FIELD_TEXT_BYTES];
    rg_real_text(given, text);
    return RG_REFUSAL("element %" PRIu64 ": %s must be %s, not %s", index, name, range, text);
}

static randgrid_status report(uint32_t distribution, const rg_bad_element *bad) {
    if (bad->index == RG_ALL_IN_RANGE)
        return RANDGRID_OK;
    if (!rg_is_fraction(bad->u))
        return refuse(bad->index, "u", "at least 2^-65 and below 1", bad->u);
    switch (distribution) {
    case RANDGRID_POISSON:
        return refuse(bad->index, "mean", "from 0 to 2e9", bad->first.real);
    case RANDGRID_BINOMIAL:
        return rg_is_trials(bad->first.trials)
                   ? refuse(bad->index, "probability", "from 0 to 1", bad->second)
                   : refuse(bad->index, "trials", "from 0 to 2e9", (double)bad->first.trials);
    case RANDGRID_GAMMA:
        return refuse(bad->index, "alpha", "from 0.01 to 1e9", bad->first.real);
    default:
        return rg_is_beta_shape(bad->first.real)
                   ? refuse(bad->index, "beta", "from 0.05 to 1e5", bad->second)
                   : refuse(bad->index, "alpha", "from 0.05 to 1e5", bad->first.real);
    }
}

static randgrid_status on_cpu(rg_quantile_arrays arrays, int threads) {
    const rg_kernels *kernels;
    rg_bad_element bad;
    if (threads < 1)
        return RG_REFUSAL("threads must be at least 1, not %d", threads);
    RG_TRY(check_arrays(&arrays));
    RG_TRY(rg_kernels_choose(&kernels));
    RG_TRY(rg_cpu_quantiles(&arrays, kernels, (size_t)threads, &bad));
    return report(arrays.distribution, &bad);
}

static randgrid_status on_gpu(rg_quantile_arrays arrays, void *stream) {
    rg_bad_element bad = {.index = RG_ALL_IN_RANGE};
    RG_TRY(check_arrays(&arrays));
    if (arrays.count > 0)
        RG_TRY(rg_gpu_quantiles(&arrays, stream, &bad));
    return report(arrays.distribution, &bad);
}

randgrid_status randgrid_quantile_normal_array(uint64_t count, const double *u, double *values,
                                               int threads) {
    return on_cpu((rg_quantile_arrays){RANDGRID_NORMAL, count, u, NULL, NULL, values}, threads);
}

randgrid_status randgrid_quantile_poisson_array(uint64_t count, const double *u, const double *mean,
                                                int64_t *values, int threads) {
    return on_cpu((rg_quantile_arrays){RANDGRID_POISSON, count, u, mean, NULL, values}, threads);
}

randgrid_status randgrid_quantile_binomial_array(uint64_t count, const double *u,
                                                 const int64_t *trials, const double *probability,
                                                 int64_t *values, int threads) {
    return on_cpu((rg_quantile_arrays){RANDGRID_BINOMIAL, count, u, trials, probability, values},
                  threads);
}

randgrid_status randgrid_quantile_gamma_array(uint64_t count, const double *u, const double *alpha,
                                              double *values, int threads) {
    return on_cpu((rg_quantile_arrays){RANDGRID_GAMMA, count, u, alpha, NULL, values}, threads);
}

randgrid_status randgrid_quantile_beta_array(uint64_t count, const double *u, const double *alpha,
                                             const double *beta, double *values, int threads) {
    return on_cpu((rg_quantile_arrays){RANDGRID_BETA, count, u, alpha, beta, values}, threads);
}

randgrid_status randgrid_quantile_normal_device(uint64_t count, const double *u, double *values,
                                                void *stream) {
    return on_gpu((rg_quantile_arrays){RANDGRID_NORMAL, count, u, NULL, NULL, values}, stream);
}

randgrid_status randgrid_quantile_poisson_device(uint64_t count, const double *u,
                                                 const double *mean, int64_t *values,
                                                 void *stream) {
    return on_gpu((rg_quantile_arrays){RANDGRID_POISSON, count, u, mean, NULL, values}, stream);
}

randgrid_status randgrid_quantile_binomial_device(uint64_t count, const double *u,
                                                  const int64_t *trials, const double *probability,
                                                  int64_t *values, void *stream) {
    return on_gpu((rg_quantile_arrays){RANDGRID_BINOMIAL, count, u, trials, probability, values},
                  stream);
}

randgrid_status randgrid_quantile_gamma_device(uint64_t count, const double *u, const double *alpha,
                                               double *values, void *stream) {
    return on_gpu((rg_quantile_arrays){RANDGRID_GAMMA, count, u, alpha, NULL, values}, stream);
}

randgrid_status randgrid_quantile_beta_device(uint64_t count, const double *u, const double *alpha,
                                              const double *beta, double *values, void *stream) {
    return on_gpu((rg_quantile_arrays){RANDGRID_BETA, count, u, alpha, beta, values}, stream);
}

randgrid_status randgrid_quantiles_on_device(randgrid_distribution distribution, uint64_t count,
                                             const double *u, const void *first,
                                             const double *second, void *values, int device,
                                             void *stream) {
    const rg_gpu_context callers = rg_gpu_save_context();
    rg_gpu_make_current(device);
    const randgrid_status status =
        on_gpu((rg_quantile_arrays){distribution, count, u, first, second, values}, stream);
    rg_gpu_restore_context(callers);
    return status;
}
