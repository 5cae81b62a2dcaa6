// Polynomials over GF(2). Bit i of a word array is the coefficient of t^i.
#pragma once

#include <stdbool.h>

#include <randgrid/randgrid.h>

// For loops that do nothing but XOR long arrays. The loader picks the version for the processor.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define RG_WIDE_XOR __attribute__((target_clones("avx2", "default")))
#else
#define RG_WIDE_XOR
#endif

// Returns the number of words that hold a polynomial of this degree.
static inline size_t rg_polynomial_words(size_t degree) { return degree / 64 + 1; }

static inline bool rg_coefficient(const uint64_t *polynomial, size_t power) {
    return polynomial[power / 64] >> power % 64 & 1;
}

// Finds the linear recurrence of degree `degree` that the lowest bits of 2 * degree words obey. For
// every k, the XOR of words[k + i] over the polynomial's coefficients i has a lowest bit of 0.
randgrid_status rg_minimal_polynomial(const uint32_t *words, size_t degree, uint64_t *polynomial);

// Squares polynomials modulo a fixed one.
typedef struct rg_squarer rg_squarer;
rg_squarer *rg_squarer_open(const uint64_t *modulus, size_t degree); // NULL if out of memory
void rg_squarer_square(rg_squarer *squarer, const uint64_t *polynomial, uint64_t *square);
void rg_squarer_close(rg_squarer *squarer);
