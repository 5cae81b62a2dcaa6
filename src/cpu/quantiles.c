// A vector does the work of every method that any of its lanes needs, and loops for as long as its
// slowest lane. So the elements are first sorted into a few batches, each of elements that take the
// same method and about the same time. That changes no result.
#include "cpu/quantiles.h"

#include "base/float_mode.h"
#include "base/runs.h"
#include "base/threads.h"
#include "maths/quantile_ranges.h"

enum {
    CLASSES = 4,
    SMALLEST_PART = 1 << 14, // Fewer elements would not repay starting a thread.
};

RG_INLINE size_t class_of_mean(double mean) {
    return (size_t)(mean >= 0.5) + (mean >= 3) + (mean >= 10);
}

// A small gamma shape takes a series whose length grows with the quantile. A beta's continued
// fraction grows with its smaller shape.
RG_INLINE size_t class_of(uint32_t distribution, double u, double first, double second) {
    switch (distribution) {
    case RANDGRID_POISSON:
        return class_of_mean(first);
    case RANDGRID_BINOMIAL:
        return class_of_mean(first * rg_min(second, 1 - second));
    case RANDGRID_GAMMA:
        return ((size_t)(first > 2) + (u > 0.7)) | (size_t)(first >= 8) * 3;
    case RANDGRID_BETA:
        return (size_t)(rg_min(first, second) >= 8) + (rg_min(first, second) >= 100) +
               (rg_max(first, second) >= 1);
    default:
        return 0;
    }
}

RG_INLINE bool is_in_range(uint32_t distribution, const rg_quantile_arrays *arrays, uint64_t k) {
    const double *first = arrays->first;
    if (!rg_is_fraction(arrays->u[k]))
        return false;
    switch (distribution) {
    case RANDGRID_POISSON:
        return rg_is_poisson_mean(first[k]);
    case RANDGRID_BINOMIAL:
        return rg_is_trials(((const int64_t *)arrays->first)[k]) &&
               rg_is_probability(arrays->second[k]);
    case RANDGRID_GAMMA:
        return rg_is_gamma_shape(first[k]);
    case RANDGRID_BETA:
        return rg_is_beta_shape(first[k]) && rg_is_beta_shape(arrays->second[k]);
    default:
        return true;
    }
}

typedef struct {
    rg_quantile_batch batch;
    uint64_t places[RG_QUANTILE_BATCH]; // of its elements, in the arrays
} sorted_batch;

static void finish_batch(const rg_quantile_arrays *arrays, const rg_kernels *kernels,
                         sorted_batch *sorted) {
    kernels->quantiles(arrays->distribution, &sorted->batch);
    const size_t count = sorted->batch.count;
    if (arrays->distribution == RANDGRID_POISSON || arrays->distribution == RANDGRID_BINOMIAL)
        for (size_t k = 0; k < count; k++)
            ((int64_t *)arrays->values)[sorted->places[k]] = (int64_t)sorted->batch.u[k];
    else
        for (size_t k = 0; k < count; k++)
            ((double *)arrays->values)[sorted->places[k]] = sorted->batch.u[k];
    sorted->batch.count = 0;
}

// Returns the index of the part's first bad element, where it stops. `distribution` is the arrays'
// own. It is a separate argument so that it can be a constant.
RG_INLINE uint64_t sort_and_compute(uint32_t distribution, const rg_quantile_arrays *given,
                                    const rg_kernels *kernels, rg_run part, sorted_batch *batches) {
    const rg_quantile_arrays arrays = *given;
    const bool has_second = distribution == RANDGRID_BINOMIAL || distribution == RANDGRID_BETA;
    for (uint64_t k = part.first; k < rg_run_end(part); k++) {
        if (!is_in_range(distribution, &arrays, k))
            return k;
        const double first = distribution == RANDGRID_NORMAL ? 0
                             : distribution == RANDGRID_BINOMIAL
                                 ? (double)((const int64_t *)arrays.first)[k]
                                 : ((const double *)arrays.first)[k];
        const double second = has_second ? arrays.second[k] : 0;
        sorted_batch *sorted = &batches[class_of(distribution, arrays.u[k], first, second)];
        const size_t place = sorted->batch.count++;
        sorted->batch.u[place] = arrays.u[k];
        sorted->batch.first[place] = first;
        sorted->batch.second[place] = second;
        sorted->places[place] = k;
        if (place + 1 == RG_QUANTILE_BATCH)
            finish_batch(given, kernels, sorted);
    }
    for (size_t k = 0; k < CLASSES; k++)
        finish_batch(given, kernels, &batches[k]);
    return RG_ALL_IN_RANGE;
}

static __attribute__((noinline)) uint64_t compute_part(const rg_quantile_arrays *arrays,
                                                       const rg_kernels *kernels, rg_run part) {
    sorted_batch batches[CLASSES];
    for (size_t k = 0; k < CLASSES; k++)
        batches[k].batch.count = 0;
    switch (arrays->distribution) {
    case RANDGRID_POISSON:
        return sort_and_compute(RANDGRID_POISSON, arrays, kernels, part, batches);
    case RANDGRID_BINOMIAL:
        return sort_and_compute(RANDGRID_BINOMIAL, arrays, kernels, part, batches);
    case RANDGRID_GAMMA:
        return sort_and_compute(RANDGRID_GAMMA, arrays, kernels, part, batches);
    case RANDGRID_BETA:
        return sort_and_compute(RANDGRID_BETA, arrays, kernels, part, batches);
    default:
        return sort_and_compute(RANDGRID_NORMAL, arrays, kernels, part, batches);
    }
}

typedef struct {
    const rg_quantile_arrays *arrays;
    const rg_kernels *kernels;
    size_t parts;
    _Atomic uint64_t first_bad;
} shared_work;

static randgrid_status do_part(void *context, size_t number) {
    shared_work *work = context;
    const rg_float_mode saved = rg_float_mode_enter();
    const uint64_t bad = compute_part(work->arrays, work->kernels,
                                      rg_even_part(work->arrays->count, number, work->parts));
    rg_float_mode_leave(saved);
    uint64_t known = RG_ALL_IN_RANGE;
    while (bad < known && !atomic_compare_exchange_weak(&work->first_bad, &known, bad))
        continue;
    return RANDGRID_OK;
}

randgrid_status rg_cpu_quantiles(const rg_quantile_arrays *arrays, const rg_kernels *kernels,
                                 size_t threads, rg_bad_element *bad) {
    const size_t parts = rg_min_u64(threads, rg_max_u64(1, arrays->count / SMALLEST_PART));
    shared_work work = {arrays, kernels, parts, RG_ALL_IN_RANGE};
    RG_TRY(rg_parallel(parts, parts, do_part, &work));
    *bad = (rg_bad_element){.index = work.first_bad};
    if (bad->index == RG_ALL_IN_RANGE)
        return RANDGRID_OK;
    bad->u = arrays->u[bad->index];
    if (arrays->first)
        memcpy(&bad->first, (const char *)arrays->first + bad->index * RG_QUANTILE_ELEMENT_BYTES,
               sizeof bad->first);
    if (arrays->second)
        bad->second = arrays->second[bad->index];
    return RANDGRID_OK;
}
