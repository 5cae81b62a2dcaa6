// The MRG32k3a interface of NAG's 2009 GPU routines, for C++ and CUDA code written against them.
//
// The interface and the layout are NAG's; the values are randgrid's, and are not claimed to equal
// theirs. There is one sequence per program, so use these from one thread at a time.
#ifndef RANDGRID_NAG_GPU_H
#define RANDGRID_NAG_GPU_H

#include <cuda_runtime_api.h>
#include <stdio.h>

#include <randgrid/randgrid.h>

namespace randgrid_nag {

struct sequence {
    bool initialised;
    uint32_t state[6];
    char error[512];
};

inline sequence &current() {
    static sequence only;
    return only;
}

// The first error stays until it is reported, since later ones tend to follow from it.
inline void fail(const char *cause) {
    if (!current().error[0])
        snprintf(current().error, sizeof current().error, "%s", cause);
}

inline randgrid_type type_of(const float *) { return RANDGRID_FLOAT32; }
inline randgrid_type type_of(const double *) { return RANDGRID_FLOAT64; }

inline void fill(randgrid_distribution distribution, randgrid_type type, int nb, int nt, int np,
                 void *x) {
    if (!current().initialised)
        return fail("nag_gpu_mrg32k3a_init has not been called with a valid state");
    if (nb < 1 || nt < 1 || np < 1)
        return fail("nb, nt and np must each be at least 1");
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_MRG32K3A, distribution);
    recipe.type = type;
    recipe.resolution = 32; // NAG's routines take one draw for each value.
    recipe.sequence_version = 1;
    recipe.nb = static_cast<uint64_t>(nb);
    recipe.nt = static_cast<uint64_t>(nt);
    recipe.np = static_cast<uint64_t>(np);
    for (int k = 0; k < 6; k++)
        recipe.state[k] = current().state[k];
    const uint64_t count = recipe.nb * recipe.nt * recipe.np;
    if (randgrid_fill_device(&recipe, 0, count, x, NULL) != RANDGRID_OK ||
        randgrid_mrg32k3a_skip(current().state, count) != RANDGRID_OK)
        fail(randgrid_last_error());
}

} // namespace randgrid_nag

// v1 and v2 are the state's two triples, oldest word first. `offset` draws are skipped.
inline void nag_gpu_mrg32k3a_init(const unsigned int v1[], const unsigned int v2[],
                                  unsigned long long offset) {
    randgrid_nag::sequence &sequence = randgrid_nag::current();
    sequence.initialised = false;
    if (!v1 || !v2)
        return randgrid_nag::fail("v1 and v2 must each point to three words");
    for (int k = 0; k < 3; k++) {
        sequence.state[k] = v1[k];
        sequence.state[3 + k] = v2[k];
    }
    sequence.initialised = randgrid_mrg32k3a_skip(sequence.state, offset) == RANDGRID_OK;
    if (!sequence.initialised)
        randgrid_nag::fail(randgrid_last_error());
}

// Each fills the device array x on the default stream, and goes on where the last call stopped.
// Point n of thread t in block b is x[t + nt*n + nt*np*b].
template <class FP> void nag_gpu_mrg32k3a_uniform(int nb, int nt, int np, FP x[]) {
    randgrid_nag::fill(RANDGRID_UNIFORM, randgrid_nag::type_of(x), nb, nt, np, x);
}

template <class FP> void nag_gpu_mrg32k3a_exponential(int nb, int nt, int np, FP x[]) {
    randgrid_nag::fill(RANDGRID_EXPONENTIAL, randgrid_nag::type_of(x), nb, nt, np, x);
}

template <class FP> void nag_gpu_mrg32k3a_normal(int nb, int nt, int np, FP x[]) {
    randgrid_nag::fill(RANDGRID_NORMAL, randgrid_nag::type_of(x), nb, nt, np, x);
}

// If one of these routines or the CUDA runtime has an error, prints it after `message` on standard
// error, clears it and returns 1. Otherwise returns 0.
inline int nag_gpu_utilCheckMsg(const char *message) {
    char *error = randgrid_nag::current().error;
    const cudaError_t runtime_error = cudaGetLastError();
    if (!error[0] && runtime_error == cudaSuccess)
        return 0;
    fprintf(stderr, "%s: %s\n", message ? message : "nag_gpu",
            error[0] ? error : cudaGetErrorString(runtime_error));
    error[0] = '\0';
    return 1;
}

#endif
