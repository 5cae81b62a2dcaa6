// L'Ecuyer's MRG32k3a in 32 x 32 -> 64-bit integer products: the draw, and skip-ahead.
#pragma once

#include "lanes.h"

#define RG_MRG_M1 4294967087U
#define RG_MRG_M2 4294944443U
enum { RG_MRG_A12 = 1403580, RG_MRG_A13 = 810728, RG_MRG_A21 = 527612, RG_MRG_A23 = 1370589 };

// The draws' rg_draw_range.
#define RG_MRG_RANGE                                                                               \
    { 0x1.000000d00000bp-32, 0, 1, 1.0 / RG_MRG_M1, 0, RG_MRG_M1 + 1, 25, (RG_MRG_M1 + 1) / 2 }

// Each triple has its oldest word first.
typedef struct {
    uint32_t first[3], second[3];
} rg_mrg_state;

// Skipping n draws, as t^n modulo each component's characteristic polynomial: the word n places on
// is this combination of three consecutive words. It is a third of the size of a matrix.
typedef struct {
    uint32_t first[3], second[3];
} rg_mrg_jump;

// Returns a smaller number that is equal to x modulo `modulus`, which must be just below 2^32.
RG_INLINE uint64_t rg_mrg_fold(uint64_t x, uint32_t modulus) {
    return (x >> 32) * (0U - modulus) + (uint32_t)x;
}

// x mod `modulus`, for an x that folds to less than twice the modulus.
RG_INLINE uint32_t rg_mrg_reduce(uint64_t x, uint32_t modulus) {
    // With 2^32 - modulus added once more, the folded sum carries exactly when it has reached the
    // modulus.
    const uint32_t gap = 0U - modulus;
    return rg_add_and_unless_carry((uint32_t)x, (uint32_t)(x >> 32) * gap + gap, modulus);
}

RG_INLINE uint32_t rg_mrg_next_first(uint32_t oldest, uint32_t middle) {
    return rg_mrg_reduce(
        (uint64_t)RG_MRG_A12 * middle + (uint64_t)RG_MRG_A13 * (RG_MRG_M1 - oldest), RG_MRG_M1);
}

RG_INLINE uint32_t rg_mrg_next_second(uint32_t oldest, uint32_t newest) {
    const uint64_t x = (uint64_t)RG_MRG_A21 * newest + (uint64_t)RG_MRG_A23 * (RG_MRG_M2 - oldest);
    // A fold that adds in place and then drops the old high word, which spares a GPU two moves.
    const uint32_t high = (uint32_t)(x >> 32);
    const uint64_t sum = (uint64_t)high * (0U - RG_MRG_M2) + x;
    return rg_mrg_reduce((uint64_t)((uint32_t)(sum >> 32) - high) << 32 | (uint32_t)sum, RG_MRG_M2);
}

// Steps only the first component, and returns its new word.
RG_INLINE uint32_t rg_mrg_step_first(rg_mrg_state *state) {
    const uint32_t p = rg_mrg_next_first(state->first[0], state->first[1]);
    state->first[0] = state->first[1];
    state->first[1] = state->first[2];
    state->first[2] = p;
    return p;
}

// Returns the draw of the two components' new words, which is from 1 to m1.
RG_INLINE uint32_t rg_mrg_combine(uint32_t p, uint32_t q) {
    return p > q ? p - q : p - q + RG_MRG_M1;
}

// Steps the state, and returns a draw.
RG_INLINE uint32_t rg_mrg_draw(rg_mrg_state *state) {
    const uint32_t p = rg_mrg_step_first(state);
    const uint32_t q = rg_mrg_next_second(state->second[0], state->second[2]);
    state->second[0] = state->second[1];
    state->second[1] = state->second[2];
    state->second[2] = q;
    return rg_mrg_combine(p, q);
}

RG_INLINE uint32_t rg_mrg_dot(const uint32_t c[3], uint32_t x0, uint32_t x1, uint32_t x2,
                              uint32_t modulus) {
    return rg_mrg_reduce(rg_mrg_fold((uint64_t)c[0] * x0, modulus) +
                             rg_mrg_fold((uint64_t)c[1] * x1, modulus) +
                             rg_mrg_fold((uint64_t)c[2] * x2, modulus),
                         modulus);
}

RG_INLINE rg_mrg_state rg_mrg_skip(rg_mrg_state state, const rg_mrg_jump *jump) {
    const uint32_t *p = state.first;
    const uint32_t *q = state.second;
    const uint32_t p3 = rg_mrg_next_first(p[0], p[1]);
    const uint32_t p4 = rg_mrg_next_first(p[1], p[2]);
    const uint32_t q3 = rg_mrg_next_second(q[0], q[2]);
    const uint32_t q4 = rg_mrg_next_second(q[1], q3);
    const rg_mrg_state skipped = {{rg_mrg_dot(jump->first, p[0], p[1], p[2], RG_MRG_M1),
                                   rg_mrg_dot(jump->first, p[1], p[2], p3, RG_MRG_M1),
                                   rg_mrg_dot(jump->first, p[2], p3, p4, RG_MRG_M1)},
                                  {rg_mrg_dot(jump->second, q[0], q[1], q[2], RG_MRG_M2),
                                   rg_mrg_dot(jump->second, q[1], q[2], q3, RG_MRG_M2),
                                   rg_mrg_dot(jump->second, q[2], q3, q4, RG_MRG_M2)}};
    return skipped;
}

// Applies one jump `times` times over. powers[k] must be that jump applied 2^k times.
RG_INLINE rg_mrg_state rg_mrg_skip_times(rg_mrg_state state, const rg_mrg_jump *powers,
                                         uint64_t times) {
    for (int k = 0; times != 0; k++, times >>= 1)
        if (times & 1)
            state = rg_mrg_skip(state, &powers[k]);
    return state;
}

// The same recurrences in doubles, which vector units and some GPUs multiply and reduce more
// quickly than 64-bit integers. A double holds any integer up to 2^53 exactly. Each word is kept
// centred, as word - (m - 1) / 2, so it is below 2^31 in size, and a step's two products add up to
// about 2^52 at most. The remainder is then x - m round(x / m), which is centred again and needs no
// correction. Adding and subtracting 1.5 * 2^52 does the rounding. Nothing else rounds, so the
// words equal those of the integer form.

// Returns the residue of x that is nearest 0, for |x| <= 2^52.08. This is exact because x / m is at
// least 1 / 2m from a tie, and for both moduli the rounding of 1 / m moves it by less than that.
RG_INLINE rg_f64 rg_mrg_residue(rg_f64 x, double modulus) {
    const rg_f64 rounder = rg_f64_of(0x1.8p52);
    const rg_f64 quotient = rg_sub(rg_fma(x, rg_f64_of(1 / modulus), rounder), rounder);
    return rg_fma(quotient, rg_f64_of(-modulus), x);
}

// Centring adds (sum of multipliers - 1) * (m - 1) / 2 to a recurrence. In these two functions the
// constant is that amount modulo m.
RG_INLINE rg_f64 rg_mrg_next_centred_first(rg_f64 oldest, rg_f64 middle) {
    const rg_f64 constant = rg_f64_of((RG_MRG_M1 - (RG_MRG_A12 - RG_MRG_A13 - 1.0)) / 2);
    return rg_mrg_residue(
        rg_fma(middle, rg_f64_of(RG_MRG_A12), rg_fma(oldest, rg_f64_of(-RG_MRG_A13), constant)),
        RG_MRG_M1);
}

RG_INLINE rg_f64 rg_mrg_next_centred_second(rg_f64 oldest, rg_f64 newest) {
    const rg_f64 constant = rg_f64_of((RG_MRG_A23 - RG_MRG_A21 + 1.0) / 2);
    return rg_mrg_residue(
        rg_fma(newest, rg_f64_of(RG_MRG_A21), rg_fma(oldest, rg_f64_of(-RG_MRG_A23), constant)),
        RG_MRG_M2);
}

// Undoes the centring. Adding 2^52 as well leaves the word in the low half of the result's bits.
RG_INLINE rg_f64 rg_mrg_uncentred(rg_f64 word, double modulus) {
    return rg_add(word, rg_f64_of(0x1p52 + (modulus - 1) / 2));
}
