/* The quantile functions of <randgrid/draw.h> for whole arrays, with a parameter for each element.
 *
 * Each function sets values[i] to the quantile of u[i] under the parameters at i, for every i below
 * `count`. The bits and the ranges are those of <randgrid/draw.h>. `values` must not overlap the
 * other arrays.
 *
 * If an element is out of range, the result is RANDGRID_BAD_ARGUMENT, randgrid_last_error() names
 * the first such element, and `values` may have been partly written. Any thread may call any of
 * these functions. */
#ifndef RANDGRID_QUANTILE_ARRAYS_H
#define RANDGRID_QUANTILE_ARRAYS_H

#include <randgrid/randgrid.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These use the CPU's vector units, on up to `threads` threads, which must be at least 1. */
RANDGRID_API randgrid_status randgrid_quantile_normal_array(uint64_t count, const double *u,
                                                            double *values, int threads);
RANDGRID_API randgrid_status randgrid_quantile_poisson_array(uint64_t count, const double *u,
                                                             const double *mean, int64_t *values,
                                                             int threads);
RANDGRID_API randgrid_status randgrid_quantile_binomial_array(uint64_t count, const double *u,
                                                              const int64_t *trials,
                                                              const double *probability,
                                                              int64_t *values, int threads);
RANDGRID_API randgrid_status randgrid_quantile_gamma_array(uint64_t count, const double *u,
                                                           const double *alpha, double *values,
                                                           int threads);
RANDGRID_API randgrid_status randgrid_quantile_beta_array(uint64_t count, const double *u,
                                                          const double *alpha, const double *beta,
                                                          double *values, int threads);

/* These take arrays on the current CUDA device, and work in `stream`, which is a cudaStream_t. They
 * wait for the stream, since they must report a bad element, and so they cannot be captured in a
 * graph. A kernel of your own that calls <randgrid/draw.h> has neither limit. */
RANDGRID_API randgrid_status randgrid_quantile_normal_device(uint64_t count, const double *u,
                                                             double *values, void *stream);
RANDGRID_API randgrid_status randgrid_quantile_poisson_device(uint64_t count, const double *u,
                                                              const double *mean, int64_t *values,
                                                              void *stream);
RANDGRID_API randgrid_status randgrid_quantile_binomial_device(uint64_t count, const double *u,
                                                               const int64_t *trials,
                                                               const double *probability,
                                                               int64_t *values, void *stream);
RANDGRID_API randgrid_status randgrid_quantile_gamma_device(uint64_t count, const double *u,
                                                            const double *alpha, double *values,
                                                            void *stream);
RANDGRID_API randgrid_status randgrid_quantile_beta_device(uint64_t count, const double *u,
                                                           const double *alpha, const double *beta,
                                                           double *values, void *stream);

#ifdef __cplusplus
}
#endif

#endif
