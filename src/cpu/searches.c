#include "base/integers.h"
#include "cpu/kernels.h"
#include "maths/search.h"

enum { CHUNK = 256 };

// Each loop has its own copy of the mapping, which stores to the values cannot alias.
#define LOOP(name, type, value_at_k)                                                               \
    static void name(rg_mapping mapping, const uint32_t *first, const double *u, size_t count,     \
                     void *values) {                                                               \
        (void)first, (void)u;                                                                      \
        _Pragma("GCC unroll 4") for (size_t k = 0; k < count; k++)((type *)values)[k] =            \
            (type)(value_at_k);                                                                    \
    }
#define LOOPS(name, narrow, wide, value_at_k)                                                      \
    LOOP(name##_narrow, narrow, value_at_k) LOOP(name##_wide, wide, value_at_k)

LOOPS(bisected, int32_t, int64_t, mapping.table.least + rg_bisect(&mapping.table, first[k], u[k]))
LOOPS(integers, int32_t, int64_t, rg_integer(&mapping, u[k]))
LOOPS(segments, float, double,
      rg_searched_real(mapping.transform.precision == RG_FLOAT64_PAIR, &mapping, first[k], u[k]))

// Does what rg_guided() does for each draw. The work is cut into passes, all of which the compiler
// can vectorise except the one that loads from the guide table.
static void guided(const rg_mapping *mapping, const uint32_t *draws, size_t count, bool is_wide,
                   void *values) {
    const uint32_t *guide = mapping->table.cells;
    const uint32_t rest = 32 - mapping->table.row_bits;
    const uint32_t least = (uint32_t)mapping->table.least;
    uint32_t found[CHUNK];
    uint32_t marks = 0;
    for (size_t k = 0; k < count; k++)
        found[k] = draws[k] >> rest;
#pragma GCC unroll 8
    for (size_t k = 0; k < count; k++)
        found[k] = guide[found[k]];
    for (size_t k = 0; k < count; k++) {
        marks |= found[k];
        found[k] = least + ((found[k] + (draws[k] & ((1U << rest) - 1))) >> rest);
    }
    const uint32_t first_marked = least + (RG_MANY_THRESHOLDS >> rest);
    for (size_t k = 0; marks >= RG_MANY_THRESHOLDS && k < count; k++)
        if (found[k] >= first_marked)
            found[k] = least + rg_guided(mapping, guide, draws[k]);
    for (size_t k = 0; is_wide && k < count; k++)
        ((int64_t *)values)[k] = found[k];
    if (!is_wide)
        memcpy(values, found, count * sizeof *found);
}

void rg_transform_by_search(rg_transform_loop *vectors, const rg_mapping *mapping,
                            const uint32_t *first, const uint32_t *second, size_t count,
                            void *values) {
    static void (*const loops[][2])(rg_mapping, const uint32_t *, const double *, size_t,
                                    void *) = {
        {integers_narrow, integers_wide},
        [RG_SEGMENT_KIND - RG_INTEGER_KIND] = {segments_narrow, segments_wide},
        [RG_THRESHOLD_KIND - RG_INTEGER_KIND] = {bisected_narrow, bisected_wide}};
    const rg_transform *transform = &mapping->transform;
    const bool is_pair = RG_IS_PAIR(transform->precision);
    const bool is_wide = RG_IS_WIDE(transform->precision);
    if (transform->kind == RG_THRESHOLD_KIND && !is_pair) {
        for (size_t done = 0; done < count; done += CHUNK)
            guided(mapping, first + done, rg_min_u64(CHUNK, count - done), is_wide,
                   (char *)values + (done << (is_wide ? 3 : 2)));
        return;
    }
    const rg_mapping fractions = {.transform = {RANDGRID_UNIFORM,
                                                is_pair ? RG_FLOAT64_PAIR : RG_FLOAT64,
                                                transform->range,
                                                {.is_standard = true}}};
    for (size_t done = 0; done < count; done += CHUNK) {
        const size_t some = rg_min_u64(CHUNK, count - done);
        double u[CHUNK];
        vectors(&fractions, first + done, is_pair ? second + done : NULL, some, u);
        loops[transform->kind - RG_INTEGER_KIND][is_wide](
            *mapping, first + done, u, some, (char *)values + (done << (is_wide ? 3 : 2)));
    }
}
