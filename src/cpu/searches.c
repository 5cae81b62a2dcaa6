#include "base/integers.h"
#include "cpu/kernels.h"
#include "maths/search.h"

enum { CHUNK = 256 };

RG_INLINE double fraction_at(const void *fractions, size_t k) {
    double u;
    memcpy(&u, (const char *)fractions + k * sizeof u, sizeof u);
    return u;
}

// Searches for the fraction of a pair of draws. The first of those draws is the whole part of
// u / pair_unit, plus a pair_floor of 0 or 1, unless rounding has moved that by one.
RG_INLINE uint32_t search_pair(const rg_mapping *mapping, double u) {
    const uint64_t near = (uint64_t)(int64_t)(u * (1 / mapping->transform.range.pair_unit));
    return rg_guided_pair(&mapping->table, mapping->table.cells, (uint32_t)(near - (near > 0)), 3,
                          u);
}

// Each loop has its own copy of the mapping, which stores to the values cannot alias. `draws` are
// read only if a value takes one draw.
#define LOOP(name, type, value_of_u)                                                               \
    static void name(rg_mapping mapping, const uint32_t *draws, const void *fractions,             \
                     size_t count, void *values) {                                                 \
        (void)draws;                                                                               \
        _Pragma("GCC unroll 4") for (size_t k = 0; k < count; k++) {                               \
            const double u = fraction_at(fractions, k);                                            \
            ((type *)values)[k] = (type)(value_of_u);                                              \
        }                                                                                          \
    }
#define LOOPS(name, narrow, wide, value_of_u)                                                      \
    LOOP(name##_narrow, narrow, value_of_u) LOOP(name##_wide, wide, value_of_u)

LOOPS(searched, int32_t, int64_t, mapping.table.least + search_pair(&mapping, u))
LOOPS(integers, int32_t, int64_t, rg_integer(&mapping, u))
LOOPS(segments, float, double,
      mapping.transform.precision == RG_FLOAT64_PAIR
          ? rg_within_segment(&mapping.table, search_pair(&mapping, u), u)
          : rg_searched_real(false, &mapping, draws[k], u))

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
                            const uint32_t *uniforms, size_t count, void *values) {
    static void (*const loops[][2])(rg_mapping, const uint32_t *, const void *, size_t, void *) = {
        {integers_narrow, integers_wide},
        [RG_SEGMENT_KIND - RG_INTEGER_KIND] = {segments_narrow, segments_wide},
        [RG_THRESHOLD_KIND - RG_INTEGER_KIND] = {searched_narrow, searched_wide}};
    const rg_transform *transform = &mapping->transform;
    const bool is_pair = RG_IS_PAIR(transform->precision);
    const bool is_wide = RG_IS_WIDE(transform->precision);
    if (is_pair) {
        loops[transform->kind - RG_INTEGER_KIND][is_wide](*mapping, NULL, uniforms, count, values);
        return;
    }
    const rg_mapping to_fractions = {
        .transform = {RANDGRID_UNIFORM, RG_FLOAT64, transform->range, {.is_standard = true}}};
    for (size_t done = 0; done < count; done += CHUNK) {
        const size_t some = rg_min_u64(CHUNK, count - done);
        char *to = (char *)values + (done << (is_wide ? 3 : 2));
        if (transform->kind == RG_THRESHOLD_KIND) {
            guided(mapping, uniforms + done, some, is_wide, to);
            continue;
        }
        double fractions[CHUNK];
        vectors(&to_fractions, uniforms + done, some, fractions);
        loops[transform->kind - RG_INTEGER_KIND][is_wide](*mapping, uniforms + done, fractions,
                                                          some, to);
    }
}
