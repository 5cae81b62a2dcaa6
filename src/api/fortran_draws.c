// Gives the inline functions of <randgrid/draw.h> symbols, for the Fortran module to call. They are
// not part of the C API, and randgrid.f90 has their only declarations.
//
// This file takes the arithmetic that a user's program gets. That finds the processor's fused
// multiply-add at run time, where the library's plain arithmetic would call the C library for it.
#undef RG_HAS_EXACT_FLAGS
#include <randgrid/draw.h>
#include <randgrid/randgrid.h>

#define FOR_FORTRAN(type, name, parameters, ...)                                                   \
    RANDGRID_API type randgrid_fortran_##name parameters { return randgrid_##name(__VA_ARGS__); }

// clang-format off
FOR_FORTRAN(double, quantile_normal, (double u), u)
FOR_FORTRAN(int64_t, quantile_poisson, (double u, double mean), u, mean)
FOR_FORTRAN(int64_t, quantile_binomial, (double u, int64_t trials, double p), u, trials, p)
FOR_FORTRAN(double, quantile_gamma, (double u, double alpha), u, alpha)
FOR_FORTRAN(double, quantile_beta, (double u, double alpha, double beta), u, alpha, beta)
FOR_FORTRAN(randgrid_stream, stream_of, (uint64_t seed, const char *name, uint32_t replicate),
            seed, name, replicate)
FOR_FORTRAN(randgrid_key, key_of, (randgrid_stream stream, uint64_t epoch), stream, epoch)
FOR_FORTRAN(randgrid_draws, draws_of, (randgrid_key key, uint64_t id), key, id)
FOR_FORTRAN(uint32_t, draw_bits, (randgrid_draws *draws), draws)
FOR_FORTRAN(double, draw_uniform, (randgrid_draws *draws), draws)
FOR_FORTRAN(double, draw_normal, (randgrid_draws *draws), draws)
FOR_FORTRAN(double, draw_exponential, (randgrid_draws *draws), draws)
FOR_FORTRAN(float, draw_uniformf, (randgrid_draws *draws), draws)
FOR_FORTRAN(float, draw_normalf, (randgrid_draws *draws), draws)
FOR_FORTRAN(float, draw_exponentialf, (randgrid_draws *draws), draws)
FOR_FORTRAN(int64_t, draw_integer, (randgrid_draws *draws, int64_t min, int64_t max),
            draws, min, max)
// clang-format on
