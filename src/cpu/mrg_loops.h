// MRG32k3a in centred doubles, which maths/mrg32k3a.h explains. Part of isa_kernels.c.
//
// A jump's multipliers are as large as the words, so there each word is first split into a multiple
// of 2^16 and a remainder, each with its own reduced multiplier.
#pragma once

#include "cpu/kernels.h"
#include "cpu/moves.h"
#include "maths/mrg32k3a.h"

enum { VECTORS_PER_WORDS = RG_WORD_LANES / RG_F64_LANES };

// Steps both components in the lanes from `at` on, and replaces their oldest words.
RG_INLINE void step(rg_mrg_words *oldest, const rg_mrg_words *middle, const rg_mrg_words *newest,
                    size_t at) {
    const rg_f64 q = rg_mrg_next_centred_second(load_doubles(&oldest->of[1][at]),
                                                load_doubles(&newest->of[1][at]));
    const rg_f64 p = rg_mrg_next_centred_first(load_doubles(&oldest->of[0][at]),
                                               load_doubles(&middle->of[0][at]));
    store_doubles(&oldest->of[1][at], q);
    store_doubles(&oldest->of[0][at], p);
}

// A draw is the difference of the two components' words. These two functions return one vector of
// draws, for the lanes from `at` on.

RG_INLINE rg_u32 draws_as_words(const rg_mrg_words *words, size_t at) {
    rg_f64 p[VECTORS_PER_WORDS];
    rg_f64 q[VECTORS_PER_WORDS];
    for (size_t v = 0; v < VECTORS_PER_WORDS; v++, at += RG_F64_LANES) {
        p[v] = rg_mrg_uncentred(load_doubles(&words->of[0][at]), RG_MRG_M1);
        q[v] = rg_mrg_uncentred(load_doubles(&words->of[1][at]), RG_MRG_M2);
    }
    const rg_u32 a = low_words(p);
    const rg_u32 b = low_words(q);
    return in_lane_order(rg_if_below_word(b, a, a - b, a - b + RG_MRG_M1));
}

// Centring took more from the first component's word than from the second's, and `lost` makes up
// for it.
RG_INLINE rg_f64 draws_as_doubles(const rg_mrg_words *words, size_t at) {
    const double lost = (RG_MRG_M1 - RG_MRG_M2) / 2.0;
    const rg_f64 difference =
        rg_sub(load_doubles(&words->of[0][at]), load_doubles(&words->of[1][at]));
    return rg_add(difference, rg_if_below(rg_f64_of(-lost), difference, rg_f64_of(lost),
                                          rg_f64_of(lost + RG_MRG_M1)));
}

RG_INLINE rg_f64 fraction_of_draws(rg_f64 first, rg_f64 second) {
    const rg_draw_range range = RG_MRG_RANGE;
    return rg_pair_fraction(&range, first, second);
}

// Steps the group once, and stores its draws.
RG_INLINE void draw_words(rg_mrg_words *oldest, const rg_mrg_words *middle,
                          const rg_mrg_words *newest, uint32_t *row) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < RG_GROUP; lane += RG_WORD_LANES) {
        for (size_t v = 0; v < VECTORS_PER_WORDS; v++)
            step(oldest, middle, newest, lane + v * RG_F64_LANES);
        store_words(row + lane, draws_as_words(oldest, lane));
    }
}

// Steps the group twice, and stores the fraction of each lane's two draws. The first draws wait
// in the row, which keeps each loop's chain of operations short.
RG_INLINE void draw_pairs(rg_mrg_words *oldest, rg_mrg_words *middle, const rg_mrg_words *newest,
                          uint32_t *row) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < RG_GROUP; lane += RG_F64_LANES) {
        step(oldest, middle, newest, lane);
        store_doubles(row + 2 * lane, draws_as_doubles(oldest, lane));
    }
#pragma GCC unroll 8
    for (size_t lane = 0; lane < RG_GROUP; lane += RG_F64_LANES) {
        step(middle, newest, oldest, lane);
        store_doubles(row + 2 * lane, fraction_of_draws(load_doubles(row + 2 * lane),
                                                        draws_as_doubles(middle, lane)));
    }
}

// The states are kept in memory, where they stay in the first-level cache. That leaves the
// registers for the constants, and is quicker than letting the compiler spill either.
RG_INLINE void mrg_draw_as(size_t words, rg_mrg_group *group, size_t count, size_t pitch,
                           uint32_t *uniforms) {
    rg_mrg_words *oldest = &group->words[group->oldest];
    rg_mrg_words *middle = &group->words[(group->oldest + 1) % 3];
    rg_mrg_words *newest = &group->words[(group->oldest + 2) % 3];
    for (size_t k = 0; k < count; k++) {
        if (words == 1)
            draw_words(oldest, middle, newest, uniforms + k * pitch);
        else
            draw_pairs(oldest, middle, newest, uniforms + k * pitch);
        for (size_t draw = 0; draw < words; draw++) {
            rg_mrg_words *const renewed = oldest;
            oldest = middle;
            middle = newest;
            newest = renewed;
        }
    }
    group->oldest = (size_t)(oldest - group->words);
}

static void mrg_draw(rg_mrg_group *group, size_t uniform_words, size_t count, size_t pitch,
                     uint32_t *uniforms) {
    if (uniform_words == 1)
        mrg_draw_as(1, group, count, pitch, uniforms);
    else
        mrg_draw_as(2, group, count, pitch, uniforms);
}

// Returns the multiple of 2^16 that is nearest a word.
RG_INLINE rg_f64 high_part(rg_f64 word) {
    const rg_f64 rounder = rg_f64_of(0x1.8p68);
    return rg_sub(rg_add(word, rounder), rounder);
}

// Adds term i of a combination to a sum. `high` and `low` are the two parts of word i.
RG_INLINE rg_f64 add_term(rg_f64 sum, const rg_mrg_combination *combination, size_t i, rg_f64 high,
                          rg_f64 low) {
    return rg_fma(low, rg_f64_of(combination->low[i]),
                  rg_fma(high, rg_f64_of(combination->high[i]), sum));
}

// Two vectors are skipped together, so that each multiplier is loaded once for both.
RG_INLINE void skip_component(const rg_mrg_group *from, const rg_mrg_combination rows[3],
                              rg_mrg_group *to, const size_t order[3], int component,
                              double modulus) {
    for (size_t lane = 0; lane < RG_GROUP; lane += (size_t)2 * RG_F64_LANES) {
        rg_f64 sums[3][2];
#pragma GCC unroll 18
        for (size_t k = 0; k < 18; k++) {
            const size_t i = k / 6, j = k / 2 % 3, v = k % 2;
            const rg_f64 word =
                load_doubles(&from->words[order[i]].of[component][lane + v * RG_F64_LANES]);
            sums[j][v] = add_term(i == 0 ? rg_f64_of(rows[j].constant) : sums[j][v], &rows[j], i,
                                  high_part(word), rg_sub(word, high_part(word)));
        }
#pragma GCC unroll 6
        for (size_t k = 0; k < 6; k++)
            store_doubles(&to->words[k / 2].of[component][lane + k % 2 * RG_F64_LANES],
                          rg_mrg_residue(sums[k / 2][k % 2], modulus));
    }
}

static void mrg_skip(const rg_mrg_group *from, const rg_mrg_matrix *restrict matrix,
                     rg_mrg_group *to) {
    const size_t order[3] = {from->oldest, (from->oldest + 1) % 3, (from->oldest + 2) % 3};
    to->oldest = 0;
    skip_component(from, matrix->rows[0], to, order, 0, RG_MRG_M1);
    skip_component(from, matrix->rows[1], to, order, 1, RG_MRG_M2);
}

// Moves the oldest words of one component to `words`, and puts the next words in their place.
// `order` has the places of the ring's words, from the oldest on.
RG_INLINE void leap_component(rg_mrg_split_words ring[3], const size_t order[3],
                              rg_mrg_combination recurrence, int component, double modulus,
                              rg_mrg_words *words) {
    rg_mrg_split_words *oldest = &ring[order[0]];
    for (size_t lane = 0; lane < RG_GROUP; lane += (size_t)4 * RG_F64_LANES) {
        rg_f64 sums[4];
#pragma GCC unroll 12
        for (size_t k = 0; k < 12; k++) {
            const size_t i = k / 4, v = k % 4, at = lane + v * RG_F64_LANES;
            const rg_f64 high = load_doubles(&ring[order[i]].high.of[component][at]);
            const rg_f64 low = load_doubles(&ring[order[i]].low.of[component][at]);
            if (i == 0)
                store_doubles(&words->of[component][at], rg_add(high, low));
            sums[v] = add_term(i == 0 ? rg_f64_of(recurrence.constant) : sums[v], &recurrence, i,
                               high, low);
        }
#pragma GCC unroll 4
        for (size_t v = 0, at = lane; v < 4; v++, at += RG_F64_LANES) {
            const rg_f64 word = rg_mrg_residue(sums[v], modulus);
            store_doubles(&oldest->high.of[component][at], high_part(word));
            store_doubles(&oldest->low.of[component][at], rg_sub(word, high_part(word)));
        }
    }
}

static void mrg_leap(rg_mrg_leaper *leaper, size_t uniform_words, size_t count,
                     uint32_t *uniforms) {
    for (size_t done = 0; done < count; done += RG_GROUP) {
        const size_t order[3] = {leaper->oldest, (leaper->oldest + 1) % 3,
                                 (leaper->oldest + 2) % 3};
        leaper->oldest = order[1];
        rg_mrg_words words[2];
        for (size_t draw = 0; draw < uniform_words; draw++) {
            leap_component(leaper->rings[draw], order, leaper->recurrences[0], 0, RG_MRG_M1,
                           &words[draw]);
            leap_component(leaper->rings[draw], order, leaper->recurrences[1], 1, RG_MRG_M2,
                           &words[draw]);
        }
        for (size_t lane = 0; uniform_words == 1 && lane < RG_GROUP; lane += RG_WORD_LANES)
            store_words(uniforms + done + lane, draws_as_words(&words[0], lane));
        for (size_t lane = 0; uniform_words == 2 && lane < RG_GROUP; lane += RG_F64_LANES)
            store_doubles(uniforms + 2 * (done + lane),
                          fraction_of_draws(draws_as_doubles(&words[0], lane),
                                            draws_as_doubles(&words[1], lane)));
    }
}
