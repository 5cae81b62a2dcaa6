// Philox, with a block in each 64-bit lane. Part of isa_kernels.c.
//
// Only a lane's low half counts. A multiplication reads no more, so the high halves are never
// cleared, and a round is two products, two shifts and four XORs. The compiler hoists the products
// of the first rounds, whose counter words are the same in every lane, out of the loops.
#pragma once

#include "base/integers.h"
#include "cpu/kernels.h"
#include "cpu/moves.h"

#ifdef ZIP

// This many vectors are worked on together, to hide the multiplier's latency.
enum { PHILOX_TOGETHER = 3, ACROSS_PAIRS = 2 };

typedef struct {
    rg_u64 word[4];
} philox_vector;

RG_INLINE rg_u64 spread(uint64_t value) { return value - (rg_u64){0}; }

RG_INLINE void philox_rounds(const rg_philox_keys *keys, philox_vector *blocks, size_t count) {
#pragma GCC unroll 10
    for (int round = 0; round < RG_PHILOX_ROUNDS; round++)
#pragma GCC unroll 4
        for (size_t v = 0; v < count; v++) {
            rg_u64 *c = blocks[v].word;
            const rg_u64 a = multiply_low(c[0], RG_PHILOX_M0);
            const rg_u64 b = multiply_low(c[2], RG_PHILOX_M1);
            c[0] = b >> 32 ^ (c[1] ^ (rg_u64)rg_u32_of(keys->of[round][0]));
            c[2] = a >> 32 ^ (c[3] ^ (rg_u64)rg_u32_of(keys->of[round][1]));
            c[1] = b;
            c[3] = a;
        }
}

// `low` has the low words of the first vector's counters, in the order that the zips undo.
RG_INLINE void along_vectors(const rg_philox_keys *keys, rg_u64 low, uint64_t high,
                             uint64_t substream, size_t count, uint32_t *draws) {
    philox_vector blocks[PHILOX_TOGETHER];
#pragma GCC unroll 4
    for (size_t v = 0; v < count; v++)
        blocks[v] = (philox_vector){
            {low + v * RG_F64_LANES, spread(high), spread(substream), spread(substream >> 32)}};
    philox_rounds(keys, blocks, count);
#pragma GCC unroll 4
    for (size_t v = 0; v < count; v++) {
        const rg_u64 front = join_words(blocks[v].word[0], blocks[v].word[1]);
        const rg_u64 back = join_words(blocks[v].word[2], blocks[v].word[3]);
        store_words(draws + 2 * v * RG_WORD_LANES, (rg_u32)ZIP(lo, 64, front, back));
        store_words(draws + (2 * v + 1) * RG_WORD_LANES, (rg_u32)ZIP(hi, 64, front, back));
    }
}

static void philox_along(const rg_philox_keys *restrict keys, uint64_t substream,
                         uint64_t first_block, size_t blocks, uint32_t *restrict draws) {
    rg_u64 order;
    for (int lane = 0; lane < RG_F64_LANES; lane++)
        order[lane] = (unsigned)(lane / 2 + lane % 2 * RG_F64_LANES / 2);
    for (size_t done = 0; done < blocks;) {
        const uint64_t high = (first_block + done) >> 32;
        const size_t end =
            done + rg_min_u64(blocks - done, (UINT64_C(1) << 32) - (uint32_t)(first_block + done));
        const size_t most = (size_t)PHILOX_TOGETHER * RG_F64_LANES;
        rg_u64 low = order + (first_block + done);
        for (; done + most - RG_F64_LANES < end; done += most, low += most)
            along_vectors(keys, low, high, substream, PHILOX_TOGETHER, draws + 4 * done);
        if (done + RG_F64_LANES < end)
            along_vectors(keys, low, high, substream, 2, draws + 4 * done);
        else if (done < end)
            along_vectors(keys, low, high, substream, 1, draws + 4 * done);
        done = end;
    }
}

// Each pair of vectors holds even and odd substreams, so that joining them gives a row's words.
RG_INLINE void across_vectors(const rg_philox_keys *keys, rg_u64 evens, bool may_carry,
                              uint64_t high, uint64_t block, size_t pairs, uint32_t *const rows[4],
                              size_t k, int words) {
    philox_vector blocks[2 * ACROSS_PAIRS];
#pragma GCC unroll 4
    for (size_t v = 0; v < 2 * pairs; v++) {
        const rg_u64 substream = evens + (k + v / 2 * RG_WORD_LANES + v % 2);
        blocks[v] = (philox_vector){{spread(block), spread(block >> 32), substream,
                                     may_carry ? substream >> 32 : spread(high)}};
    }
    philox_rounds(keys, blocks, 2 * pairs);
#pragma GCC unroll 4
    for (size_t pair = pairs; pair-- > 0;)
#pragma GCC unroll 4
        for (int w = 0; w < words; w++)
            store_words(rows[w] + k + pair * RG_WORD_LANES,
                        (rg_u32)join_words(blocks[2 * pair].word[w], blocks[2 * pair + 1].word[w]));
}

// The vectors are made from last to first, since the last may spill into the start of the next row.
RG_INLINE void across_words(const rg_philox_keys *restrict keys, uint64_t first_substream,
                            size_t count, uint64_t block, uint32_t *const rows[4], int words) {
    const size_t most = (size_t)ACROSS_PAIRS * RG_WORD_LANES;
    const uint64_t high = first_substream >> 32;
    const bool carries = (first_substream + count) >> 32 != high;
    rg_u64 evens;
    for (int lane = 0; lane < RG_F64_LANES; lane++)
        evens[lane] = first_substream + 2 * (uint64_t)lane;
    size_t k = rg_round_up(count, RG_WORD_LANES);
    for (; k > 0 && (carries || k % most != 0); k -= RG_WORD_LANES)
        across_vectors(keys, evens, true, high, block, 1, rows, k - RG_WORD_LANES, words);
    for (; k > 0; k -= most)
        across_vectors(keys, evens, false, high, block, ACROSS_PAIRS, rows, k - most, words);
}

static void philox_across(const rg_philox_keys *keys, uint64_t first_substream, size_t count,
                          uint64_t block, uint32_t *const given[4], int words) {
    uint32_t *const rows[4] = {given[0], given[1], given[2], given[3]};
    // With only one word wanted, the compiler drops some work from the last rounds.
    if (words == 1)
        across_words(keys, first_substream, count, block, rows, 1);
    else
        across_words(keys, first_substream, count, block, rows, 4);
}

#else

static void philox_along(const rg_philox_keys *keys, uint64_t substream, uint64_t first_block,
                         size_t blocks, uint32_t *draws) {
    for (size_t k = 0; k < blocks; k++) {
        const rg_philox_block made = rg_philox(keys, substream, first_block + k);
        memcpy(draws + 4 * k, &made, sizeof made);
    }
}

static void philox_across(const rg_philox_keys *keys, uint64_t first_substream, size_t count,
                          uint64_t block, uint32_t *const rows[4], int words) {
    for (size_t k = 0; k < count; k++) {
        const rg_philox_block made = rg_philox(keys, first_substream + k, block);
        for (int w = 0; w < words; w++)
            rows[w][k] = made.word[w];
    }
}

#endif

static void scatter(const uint32_t *from, size_t stride, size_t lines, size_t length,
                    const uint32_t *places, uint32_t *to) {
    for (size_t line = rg_round_up(lines, RG_WORD_LANES); line > 0;) {
        line -= RG_WORD_LANES;
        for (size_t first = 0; first < length; first += RG_WORD_LANES) {
            rg_u32 square[RG_WORD_LANES];
#pragma GCC unroll 16
            for (size_t k = 0; k < RG_WORD_LANES; k++)
                square[k] = load_words(from + (line + k < lines ? line + k : 0) * stride + first);
            transpose_square(square);
#pragma GCC unroll 16
            for (size_t k = 0; k < RG_WORD_LANES; k++)
                if (first + k < length)
                    store_words(to + places[first + k] + line, square[k]);
        }
    }
}
