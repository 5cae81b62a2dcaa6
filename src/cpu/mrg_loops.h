// MRG32k3a in doubles, where every operation is exact. Part of kernels.c.
#pragma once

#include "cpu/kernels.h"
#include "cpu/moves.h"
#include "maths/mrg32k3a.h"

// Four independent vectors hide the latency of one draw.
enum { VECTORS = 4, VECTORS_PER_WORDS = RG_WORD_LANES / RG_F64_LANES };

// The residue nearest 0, for |x| <= 2^52.08. x / m is at least 1 / 2m from a tie, and for both
// moduli the rounding of 1 / m moves it by less than that.
RG_INLINE rg_f64 residue(rg_f64 x, double modulus) {
    const rg_f64 rounder = rg_f64_of(0x1.8p52);
    const rg_f64 quotient = rg_sub(rg_fma(x, rg_f64_of(1 / modulus), rounder), rounder);
    return rg_fma(quotient, rg_f64_of(-modulus), x);
}

// Replaces the oldest word of each triple, which is at `oldest`, and stores the draws.
RG_INLINE void draw_once(rg_f64 p[3][VECTORS], rg_f64 q[3][VECTORS], int oldest, uint32_t *draws) {
    // Centring every word adds (sum of multipliers - 1) * (m - 1) / 2 to each recurrence.
    const rg_f64 p_constant = rg_f64_of((RG_MRG_M1 - (RG_MRG_A12 - RG_MRG_A13 - 1.0)) / 2);
    const rg_f64 q_constant = rg_f64_of((RG_MRG_A23 - RG_MRG_A21 + 1.0) / 2);
    rg_f64 p_words[VECTORS];
    rg_f64 q_words[VECTORS];
#pragma GCC unroll 4
    for (int v = 0; v < VECTORS; v++) {
        const rg_f64 q_old = rg_fma(q[oldest][v], rg_f64_of(-RG_MRG_A23), q_constant);
        const rg_f64 p_old = rg_fma(p[oldest][v], rg_f64_of(-RG_MRG_A13), p_constant);
        q[oldest][v] =
            residue(rg_fma(q[(oldest + 2) % 3][v], rg_f64_of(RG_MRG_A21), q_old), RG_MRG_M2);
        p[oldest][v] =
            residue(rg_fma(p[(oldest + 1) % 3][v], rg_f64_of(RG_MRG_A12), p_old), RG_MRG_M1);
        p_words[v] = rg_add(p[oldest][v], rg_f64_of(0x1p52 + (RG_MRG_M1 - 1.0) / 2));
        q_words[v] = rg_add(q[oldest][v], rg_f64_of(0x1p52 + (RG_MRG_M2 - 1.0) / 2));
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < VECTORS; v += VECTORS_PER_WORDS) {
        const rg_u32 a = low_words(p_words + v);
        const rg_u32 b = low_words(q_words + v);
        store_words(draws + v * RG_F64_LANES, rg_if_below_word(b, a, a - b, a - b + RG_MRG_M1));
    }
}

RG_INLINE void save(rg_f64 p[3][VECTORS], rg_f64 q[3][VECTORS], int oldest, rg_mrg_group *group,
                    size_t lane) {
#pragma GCC unroll 3
    for (int j = 0; j < 3; j++)
#pragma GCC unroll 4
        for (size_t v = 0; v < VECTORS; v++) {
            store_doubles(&group->words[j][lane + v * RG_F64_LANES], p[(oldest + j) % 3][v]);
            store_doubles(&group->words[3 + j][lane + v * RG_F64_LANES], q[(oldest + j) % 3][v]);
        }
}

static void mrg_draw(rg_mrg_group *group, const uint32_t *places, size_t count, uint32_t *draws) {
    for (size_t lane = 0; lane < RG_GROUP; lane += (size_t)VECTORS * RG_F64_LANES) {
        rg_f64 p[3][VECTORS];
        rg_f64 q[3][VECTORS];
#pragma GCC unroll 3
        for (int j = 0; j < 3; j++)
#pragma GCC unroll 4
            for (size_t v = 0; v < VECTORS; v++) {
                p[j][v] = load_doubles(&group->words[j][lane + v * RG_F64_LANES]);
                q[j][v] = load_doubles(&group->words[3 + j][lane + v * RG_F64_LANES]);
            }
        size_t k = 0;
        for (; k + 3 <= count; k += 3) {
            draw_once(p, q, 0, draws + lane + places[k]);
            draw_once(p, q, 1, draws + lane + places[k + 1]);
            draw_once(p, q, 2, draws + lane + places[k + 2]);
        }
        if (k == count) {
            save(p, q, 0, group, lane);
            continue;
        }
        draw_once(p, q, 0, draws + lane + places[k]);
        if (k + 1 == count) {
            save(p, q, 1, group, lane);
            continue;
        }
        draw_once(p, q, 1, draws + lane + places[k + 1]);
        save(p, q, 2, group, lane);
    }
}

RG_INLINE void skip_triple(const rg_mrg_group *from, const rg_mrg_matrix *matrix, rg_mrg_group *to,
                           size_t lane, int triple, double modulus) {
    const rg_f64 rounder = rg_f64_of(0x1.8p68);
    rg_f64 high[3];
    rg_f64 low[3];
    for (int i = 0; i < 3; i++) {
        const rg_f64 word = load_doubles(&from->words[triple + i][lane]);
        high[i] = rg_sub(rg_add(word, rounder), rounder);
        low[i] = rg_sub(word, high[i]);
    }
    for (int j = triple; j < triple + 3; j++) {
        rg_f64 sum = rg_f64_of(matrix->constant[j]);
        for (int i = 0; i < 3; i++) {
            sum = rg_fma(high[i], rg_f64_of(matrix->high[j][i]), sum);
            sum = rg_fma(low[i], rg_f64_of(matrix->low[j][i]), sum);
        }
        store_doubles(&to->words[j][lane], residue(sum, modulus));
    }
}

static void mrg_skip(const rg_mrg_group *from, const rg_mrg_matrix *restrict matrix,
                     rg_mrg_group *to) {
    for (size_t lane = 0; lane < RG_GROUP; lane += RG_F64_LANES)
        skip_triple(from, matrix, to, lane, 0, RG_MRG_M1);
    for (size_t lane = 0; lane < RG_GROUP; lane += RG_F64_LANES)
        skip_triple(from, matrix, to, lane, 3, RG_MRG_M2);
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
