// MRG32k3a in doubles. Part of isa_kernels.c.
//
// Vector units multiply and reduce doubles more quickly than 64-bit integers, and a double holds
// any integer up to 2^53 exactly. Each word of the state is kept centred, as word - (m - 1) / 2, so
// it is below 2^31 in size, and a step's two products add up to about 2^52 at most. The remainder
// is then x - m round(x / m), which is centred again and needs no correction. Adding and
// subtracting 1.5 * 2^52 does the rounding. Nothing else rounds, so the draws equal those of the
// integer form.
//
// A jump's multipliers are as large as the words, so there each word is first split into a multiple
// of 2^16 and a remainder, each with its own reduced multiplier.
#pragma once

#include "cpu/kernels.h"
#include "cpu/moves.h"
#include "maths/mrg32k3a.h"

enum { VECTORS_PER_WORDS = RG_WORD_LANES / RG_F64_LANES };

// Returns the residue of x that is nearest 0, for |x| <= 2^52.08. This is exact because x / m is at
// least 1 / 2m from a tie, and for both moduli the rounding of 1 / m moves it by less than that.
RG_INLINE rg_f64 residue(rg_f64 x, double modulus) {
    const rg_f64 rounder = rg_f64_of(0x1.8p52);
    const rg_f64 quotient = rg_sub(rg_fma(x, rg_f64_of(1 / modulus), rounder), rounder);
    return rg_fma(quotient, rg_f64_of(-modulus), x);
}

// Steps one component, replacing its oldest word. The new word is returned in the low half of the
// double, and is no longer centred. Centring adds (sum of multipliers - 1) * (m - 1) / 2 to the
// recurrence, and `constant` is that amount modulo m.
RG_INLINE rg_f64 next_word(double *oldest, double of_oldest, const double *other, double of_other,
                           double constant, double modulus) {
    const rg_f64 partial = rg_fma(load_doubles(oldest), rg_f64_of(of_oldest), rg_f64_of(constant));
    const rg_f64 word = residue(rg_fma(load_doubles(other), rg_f64_of(of_other), partial), modulus);
    store_doubles(oldest, word);
    return rg_add(word, rg_f64_of(0x1p52 + (modulus - 1) / 2));
}

// The states are kept in memory, where they stay in the first-level cache. That leaves the
// registers for the constants, and is quicker than letting the compiler spill either.
static void mrg_draw(rg_mrg_group *group, const uint32_t *places, size_t count, uint32_t *draws) {
    rg_mrg_words *oldest = &group->words[group->oldest];
    rg_mrg_words *middle = &group->words[(group->oldest + 1) % 3];
    rg_mrg_words *newest = &group->words[(group->oldest + 2) % 3];
    for (size_t k = 0; k < count; k++) {
        uint32_t *row = draws + places[k];
#pragma GCC unroll 4
        for (size_t lane = 0; lane < RG_GROUP; lane += RG_WORD_LANES) {
            rg_f64 p[VECTORS_PER_WORDS];
            rg_f64 q[VECTORS_PER_WORDS];
            for (size_t v = 0, at = lane; v < VECTORS_PER_WORDS; v++, at += RG_F64_LANES) {
                q[v] = next_word(&oldest->of[1][at], -RG_MRG_A23, &newest->of[1][at], RG_MRG_A21,
                                 (RG_MRG_A23 - RG_MRG_A21 + 1.0) / 2, RG_MRG_M2);
                p[v] = next_word(&oldest->of[0][at], -RG_MRG_A13, &middle->of[0][at], RG_MRG_A12,
                                 (RG_MRG_M1 - (RG_MRG_A12 - RG_MRG_A13 - 1.0)) / 2, RG_MRG_M1);
            }
            const rg_u32 a = low_words(p);
            const rg_u32 b = low_words(q);
            store_words(row + lane,
                        in_lane_order(rg_if_below_word(b, a, a - b, a - b + RG_MRG_M1)));
        }
        rg_mrg_words *const renewed = oldest;
        oldest = middle;
        middle = newest;
        newest = renewed;
    }
    group->oldest = (size_t)(oldest - group->words);
}

RG_INLINE void skip_triple(const rg_mrg_group *from, const rg_mrg_matrix *matrix, rg_mrg_group *to,
                           const size_t order[3], size_t lane, int triple, double modulus) {
    const rg_f64 rounder = rg_f64_of(0x1.8p68);
    rg_f64 high[3];
    rg_f64 low[3];
    for (int i = 0; i < 3; i++) {
        const rg_f64 word = load_doubles(&from->words[order[i]].of[triple][lane]);
        high[i] = rg_sub(rg_add(word, rounder), rounder);
        low[i] = rg_sub(word, high[i]);
    }
    for (int j = 0; j < 3; j++) {
        rg_f64 sum = rg_f64_of(matrix->constant[3 * triple + j]);
        for (int i = 0; i < 3; i++) {
            sum = rg_fma(high[i], rg_f64_of(matrix->high[3 * triple + j][i]), sum);
            sum = rg_fma(low[i], rg_f64_of(matrix->low[3 * triple + j][i]), sum);
        }
        store_doubles(&to->words[j].of[triple][lane], residue(sum, modulus));
    }
}

static void mrg_skip(const rg_mrg_group *from, const rg_mrg_matrix *restrict matrix,
                     rg_mrg_group *to) {
    const size_t order[3] = {from->oldest, (from->oldest + 1) % 3, (from->oldest + 2) % 3};
    to->oldest = 0;
    for (size_t lane = 0; lane < RG_GROUP; lane += RG_F64_LANES)
        skip_triple(from, matrix, to, order, lane, 0, RG_MRG_M1);
    for (size_t lane = 0; lane < RG_GROUP; lane += RG_F64_LANES)
        skip_triple(from, matrix, to, order, lane, 1, RG_MRG_M2);
}

static void transpose(const uint32_t *rows, size_t length, uint32_t *columns) {
    for (size_t lane = 0; lane < RG_GROUP; lane += RG_WORD_LANES)
        for (size_t next = 0; next < length; next += RG_WORD_LANES) {
            // The last square overlaps the one before it.
            const size_t row = next + RG_WORD_LANES <= length ? next : length - RG_WORD_LANES;
            rg_u32 square[RG_WORD_LANES];
#pragma GCC unroll 16
            for (size_t k = 0; k < RG_WORD_LANES; k++)
                square[k] = load_words(rows + (row + k) * RG_GROUP + lane);
            transpose_square(square);
#pragma GCC unroll 16
            for (size_t k = 0; k < RG_WORD_LANES; k++)
                store_words(columns + (lane + k) * length + row, square[k]);
        }
}
