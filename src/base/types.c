#include "base/types.h"

#include <float.h>
#include <inttypes.h>

#include <randgrid/randgrid.h>

#define FUNCTIONS(name, type, format)                                                              \
    static void widen_##name(const void *values, size_t count, double *wide) {                     \
        for (size_t k = 0; k < count; k++)                                                         \
            wide[k] = (double)((const type *)values)[k];                                           \
    }                                                                                              \
    static void print_##name(const void *value, FILE *out) {                                       \
        fprintf(out, format "\n", *(const type *)value);                                           \
    }
FUNCTIONS(float64, double, "%.17g")
FUNCTIONS(float32, float, "%.9g")
FUNCTIONS(uint32, uint32_t, "%" PRIu32)
FUNCTIONS(int64, int64_t, "%" PRId64)
FUNCTIONS(int32, int32_t, "%" PRId32)

const rg_type rg_types[RG_TYPE_COUNT] = {
    [RANDGRID_FLOAT64] = {"float64", "double", RG_REALS, 8, DBL_EPSILON, DBL_MIN, widen_float64,
                          print_float64},
    [RANDGRID_FLOAT32] = {"float32", "float", RG_REALS, 4, FLT_EPSILON, FLT_TRUE_MIN, widen_float32,
                          print_float32},
    [RANDGRID_UINT32] = {"uint32", NULL, RG_WORDS, 4, 0, 0, widen_uint32, print_uint32},
    [RANDGRID_INT64] = {"int64", NULL, RG_INTEGERS, 8, DBL_EPSILON, 0, widen_int64, print_int64},
    [RANDGRID_INT32] = {"int32", NULL, RG_INTEGERS, 4, 0, 0, widen_int32, print_int32},
};
