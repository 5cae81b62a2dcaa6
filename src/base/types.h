// The types that values can have.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// The kind of number that a distribution gives. Its default type is the first type of that kind.
typedef enum { RG_REALS, RG_WORDS, RG_INTEGERS } rg_number_kind;

typedef struct {
    const char *name, *alias;
    rg_number_kind kind;
    size_t bytes;
    double epsilon,
        // For floating-point types: the relative gap between neighbouring values, and the smallest
        // absolute gap that is allowed for.
        min_step;
    // Converts values to doubles. Whole numbers stay exact up to 2^53.
    void (*widen)(const void *values, size_t count, double *wide);
    // Prints one value on a line, with enough digits to read it back exactly.
    void (*print)(const void *value, FILE *out);
} rg_type;

// The list is indexed by randgrid_type.
enum { RG_TYPE_COUNT = 5 };
extern const rg_type rg_types[RG_TYPE_COUNT];
