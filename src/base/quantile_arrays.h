// A request for the quantiles of whole arrays, which a CPU or a GPU may be given.
#pragma once

#include <stdbool.h>

#include <randgrid/randgrid.h>

typedef struct {
    uint32_t distribution; // the normal, Poisson, binomial, gamma or beta
    uint64_t count;
    const double *u;
    // The parameters, in the order of the public functions. One that does not apply is NULL. The
    // first is of int64_t for the binomial, and otherwise of double.
    const void *first;
    const double *second;
    void *values; // of int64_t for the Poisson and the binomial, and otherwise of double
} rg_quantile_arrays;

// Every element of every one of those arrays has this many bytes.
enum { RG_QUANTILE_ELEMENT_BYTES = 8 };

// The index that stands for no bad element.
#define RG_ALL_IN_RANGE UINT64_MAX

// A copy of the first element that is out of range.
typedef struct {
    uint64_t index;
    double u;
    union {
        double real;
        int64_t trials;
    } first;
    double second;
} rg_bad_element;
