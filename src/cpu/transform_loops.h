// Uniforms to values, for every kind of transform. Part of isa_kernels.c.
#pragma once

#include "base/integers.h"
#include "cpu/kernels.h"
#include "cpu/moves.h"
#include "cpu/table_loops.h"
#include "maths/formulas.h"

// Each loop works on its own copy of the constants, which stores to the values cannot alias.
// Several vectors are computed together to hide latency. A last, partial one is stored in part.
enum { TOGETHER = 4 };
#define LOOP(name, vector, element, value_at_k)                                                    \
    static void name(const rg_transform *given, const uint32_t *uniforms, size_t count,            \
                     char *values) {                                                               \
        const rg_transform t = *given;                                                             \
        const size_t lanes = sizeof(vector) / sizeof(element);                                     \
        size_t k = 0;                                                                              \
        while (k + TOGETHER * lanes <= count) {                                                    \
            char *const stored = values + k * sizeof(element);                                     \
            vector x[TOGETHER];                                                                    \
            _Pragma("GCC unroll 4") for (size_t v = 0; v < TOGETHER; v++, k += lanes) x[v] =       \
                value_at_k;                                                                        \
            _Pragma("GCC unroll 4") for (size_t v = 0; v < TOGETHER; v++)                          \
                memcpy(stored + v * sizeof *x, x + v, sizeof *x);                                  \
        }                                                                                          \
        for (; k < count; k += lanes) {                                                            \
            const vector x = value_at_k;                                                           \
            memcpy(values + k * sizeof(element), &x,                                               \
                   rg_min_u64(lanes, count - k) * sizeof(element));                                \
        }                                                                                          \
    }

#define LOOPS(constant, name)                                                                      \
    LOOP(name##_float32, rg_f32, float,                                                            \
         rg_##name##f(&t.scaling, &t.range, load_words(uniforms + k)))                             \
    LOOP(name##_float64, rg_f64, double,                                                           \
         rg_##name(&t.scaling, rg_fraction(&t.range, load_as_doubles(uniforms + k))))              \
    LOOP(name##_pair, rg_f64, double, rg_##name(&t.scaling, load_doubles(uniforms + 2 * k)))
RG_DISTRIBUTIONS(LOOPS) // NOLINT(bugprone-sizeof-expression): one lane is the scalar target

#define TABLE_ROW(constant, name)                                                                  \
    [constant] = {[RG_FLOAT32] = name##_float32,                                                   \
                  [RG_FLOAT64] = name##_float64,                                                   \
                  [RG_FLOAT64_PAIR] = name##_pair},

static void transform(const rg_mapping *mapping, const uint32_t *uniforms, size_t count,
                      void *values) {
    static void (*const loops[][4])(const rg_transform *, const uint32_t *, size_t,
                                    char *) = {RG_DISTRIBUTIONS(TABLE_ROW)};
    const rg_transform *given = &mapping->transform;
    if (given->kind == RG_TABLE_KIND)
        transform_by_table(mapping, uniforms, count, values);
    else if (RG_IS_SEARCHED(given->kind))
        rg_transform_by_search(transform, mapping, uniforms, count, values);
    else if (given->precision == RG_WORD)
        memcpy(values, uniforms, count * sizeof *uniforms);
    else
        loops[given->kind][given->precision](given, uniforms, count, values);
}
