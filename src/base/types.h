// The types that values can have.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// What a distribution gives. Its default type is the first of that kind.
typedef enum { RG_REALS, RG_WORDS, RG_INTEGERS } rg_number_kind;

typedef struct {
    const char *name, *alias;
    rg_number_kind kind;
    size_t bytes;
    double epsilon,
        min_step; // of reals: the relative gap between values, and the least that counts
    void (*widen)(const void *values, size_t count, double *wide); // exactly, up to 2^53
    void (*print)(const void *value, FILE *out);                   // a line that reads back exactly
} rg_type;

// In the order of randgrid_type.
enum { RG_TYPE_COUNT = 5 };
extern const rg_type rg_types[RG_TYPE_COUNT];
