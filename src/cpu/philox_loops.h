// Philox, with a block in each 64-bit lane. Part of isa_kernels.c.
//
// Only a lane's low half counts. A multiplication reads no more, so the high halves are never
// cleared, and a round is two products, two shifts and four XORs.
//
// Each product of the first two rounds depends only on the block's number, or only on the
// substream's low word. The compiler finds that out. It moves some of those products out of the
// loops, and shares the others among vectors that hold the same blocks of several substreams.
#pragma once

#include "base/integers.h"
#include "cpu/kernels.h"
#include "cpu/uniform_loops.h"

#ifdef ZIP

// This many vectors are worked on together, to hide the multiplier's latency.
enum { ALONG_TOGETHER = 3, ACROSS_TOGETHER = 4 };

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

// Returns the low words of the numbers of one vector's blocks. They are in an order that the zips
// in store_blocks() undo.
RG_INLINE rg_u64 block_numbers(uint64_t first) {
    rg_u64 order;
    for (int lane = 0; lane < RG_F64_LANES; lane++)
        order[lane] = (unsigned)(lane / 2 + lane % 2 * RG_F64_LANES / 2);
    return order + first;
}

// Returns uniforms from two words of a block. They are two uniforms of one word, or one of two.
RG_INLINE rg_u64 uniforms_of(size_t words, const rg_u64 *word) {
    return words == 1 ? join_words(word[0], word[1]) : rg_bits(fraction_of_words(word[0], word[1]));
}

RG_INLINE void store_blocks(size_t words, const philox_vector *blocks, uint32_t *uniforms) {
    const rg_u64 front = uniforms_of(words, blocks->word);
    const rg_u64 back = uniforms_of(words, blocks->word + 2);
    store_words(uniforms, (rg_u32)ZIP(lo, 64, front, back));
    store_words(uniforms + RG_WORD_LANES, (rg_u32)ZIP(hi, 64, front, back));
}

// Makes `count` vectors of consecutive blocks of one substream.
RG_INLINE void along_vectors(const rg_philox_keys *keys, size_t words, rg_u64 low, uint64_t high,
                             uint64_t substream, size_t count, uint32_t *uniforms) {
    philox_vector blocks[ALONG_TOGETHER];
#pragma GCC unroll 4
    for (size_t v = 0; v < count; v++)
        blocks[v] = (philox_vector){
            {low + v * RG_F64_LANES, spread(high), spread(substream), spread(substream >> 32)}};
    philox_rounds(keys, blocks, count);
#pragma GCC unroll 4
    for (size_t v = 0; v < count; v++)
        store_blocks(words, &blocks[v], uniforms + 2 * v * RG_WORD_LANES);
}

// Where the number of the block carries into its high word, a new vector is begun.
RG_INLINE void along_one_substream(const rg_philox_keys *keys, size_t words, uint64_t substream,
                                   uint64_t first_block, size_t blocks, uint32_t *uniforms) {
    for (size_t done = 0; done < blocks;) {
        const uint64_t high = (first_block + done) >> 32;
        const size_t end =
            done + rg_min_u64(blocks - done, (UINT64_C(1) << 32) - (uint32_t)(first_block + done));
        const size_t most = (size_t)ALONG_TOGETHER * RG_F64_LANES;
        rg_u64 low = block_numbers(first_block + done);
        for (; done + most - RG_F64_LANES < end; done += most, low += most)
            along_vectors(keys, words, low, high, substream, ALONG_TOGETHER, uniforms + 4 * done);
        if (done + RG_F64_LANES < end)
            along_vectors(keys, words, low, high, substream, 2, uniforms + 4 * done);
        else if (done < end)
            along_vectors(keys, words, low, high, substream, 1, uniforms + 4 * done);
        done = end;
    }
}

// Makes the same blocks of ALONG_TOGETHER substreams. Neither the substreams' nor the blocks'
// numbers may carry into their high words. The last vector of each row is made first, since it may
// spill into the start of the next row.
RG_INLINE void along_substreams(const rg_philox_keys *keys, size_t words, uint64_t first_substream,
                                uint64_t first_block, size_t blocks, size_t pitch,
                                uint32_t *uniforms) {
    for (size_t done = rg_round_up(blocks, RG_F64_LANES); done > 0;) {
        done -= RG_F64_LANES;
        philox_vector made[ALONG_TOGETHER];
#pragma GCC unroll 4
        for (size_t v = 0; v < ALONG_TOGETHER; v++)
            made[v] = (philox_vector){{block_numbers(first_block + done), spread(first_block >> 32),
                                       spread(first_substream) + v, spread(first_substream >> 32)}};
        philox_rounds(keys, made, ALONG_TOGETHER);
#pragma GCC unroll 4
        for (size_t v = 0; v < ALONG_TOGETHER; v++)
            store_blocks(words, &made[v], uniforms + v * pitch + 4 * done);
    }
}

RG_INLINE bool carries(uint64_t first, size_t count) { return (first ^ (first + count)) >> 32; }

RG_INLINE void along_as(const rg_philox_keys *restrict keys, size_t words, rg_philox_blocks wanted,
                        size_t pitch, uint32_t *restrict uniforms) {
    size_t row = 0;
    if (!carries(wanted.first_substream, wanted.substreams) &&
        !carries(wanted.first_block, wanted.blocks))
        for (; row + ALONG_TOGETHER <= wanted.substreams; row += ALONG_TOGETHER)
            along_substreams(keys, words, wanted.first_substream + row, wanted.first_block,
                             wanted.blocks, pitch, uniforms + row * pitch);
    for (; row < wanted.substreams; row++)
        along_one_substream(keys, words, wanted.first_substream + row, wanted.first_block,
                            wanted.blocks, uniforms + row * pitch);
}

static void philox_along(const rg_philox_keys *restrict keys, const rg_philox_blocks *blocks,
                         size_t pitch, uint32_t *restrict uniforms) {
    if (blocks->uniform_words == 1)
        along_as(keys, 1, *blocks, pitch, uniforms);
    else
        along_as(keys, 2, *blocks, pitch, uniforms);
}

// Makes one block in each of `count` vectors of substreams, which start `k` after the first. For
// uniforms of one word, each two vectors hold even and odd substreams, so that joining them puts
// the words in order.
RG_INLINE void across_vectors(const rg_philox_keys *keys, size_t words, rg_philox_blocks wanted,
                              bool may_carry, size_t count, size_t k, uint32_t *const rows[4]) {
    const size_t joined = 2 / words;
    rg_u64 lanes;
    for (int lane = 0; lane < RG_F64_LANES; lane++)
        lanes[lane] = joined * (size_t)lane;
    philox_vector made[ACROSS_TOGETHER];
#pragma GCC unroll 4
    for (size_t v = 0; v < count; v++) {
        const rg_u64 substream =
            lanes + (wanted.first_substream + k) + ((v - v % joined) * RG_F64_LANES + v % joined);
        made[v] = (philox_vector){
            {spread(wanted.first_block), spread(wanted.first_block >> 32), substream,
             may_carry ? substream >> 32 : spread(wanted.first_substream >> 32)}};
    }
    philox_rounds(keys, made, count);
#pragma GCC unroll 4
    for (size_t w = 0; w < 4; w += words) {
        if (!rows[w])
            continue;
#pragma GCC unroll 4
        for (size_t v = 0; v < count; v += joined)
            store_words(rows[w] + (k + v * RG_F64_LANES) * words,
                        (rg_u32)(words == 1 ? join_words(made[v].word[w], made[v + 1].word[w])
                                            : uniforms_of(2, made[v].word + w)));
    }
}

// The vectors are made from last to first, since the last may spill into the start of the next row.
RG_INLINE void across_as(const rg_philox_keys *restrict keys, size_t words, rg_philox_blocks wanted,
                         uint32_t *const rows[4]) {
    const size_t fewest = 2 / words;
    const size_t most = (size_t)ACROSS_TOGETHER * RG_F64_LANES;
    const bool may_carry = carries(wanted.first_substream, wanted.substreams);
    size_t k = rg_round_up(wanted.substreams, fewest * RG_F64_LANES);
    for (; k > 0 && (may_carry || k % most != 0); k -= fewest * RG_F64_LANES)
        across_vectors(keys, words, wanted, true, fewest, k - fewest * RG_F64_LANES, rows);
    for (; k > 0; k -= most)
        across_vectors(keys, words, wanted, false, ACROSS_TOGETHER, k - most, rows);
}

static void philox_across(const rg_philox_keys *keys, const rg_philox_blocks *blocks,
                          uint32_t *const given[4]) {
    uint32_t *const rows[4] = {given[0], given[1], given[2], given[3]};
    if (blocks->uniform_words == 1)
        across_as(keys, 1, *blocks, rows);
    else
        across_as(keys, 2, *blocks, rows);
}

// Loads the numbers for one vector's blocks, in the order of block_numbers().
RG_INLINE rg_u64 load_in_zip_order(const uint64_t *numbers) {
    rg_u64 loaded;
#pragma GCC unroll 8
    for (int lane = 0; lane < RG_F64_LANES; lane++)
        loaded[lane] = numbers[lane / 2 + lane % 2 * RG_F64_LANES / 2];
    return loaded;
}

static void philox_listed(const rg_philox_keys *keys, const uint64_t *substreams,
                          const uint64_t *numbers, size_t count, size_t words, uint32_t *uniforms) {
    for (size_t done = 0; done < count; done += (size_t)ALONG_TOGETHER * RG_F64_LANES) {
        philox_vector made[ALONG_TOGETHER];
#pragma GCC unroll 4
        for (size_t v = 0; v < ALONG_TOGETHER; v++) {
            const rg_u64 number = load_in_zip_order(numbers + done + v * RG_F64_LANES);
            const rg_u64 substream = load_in_zip_order(substreams + done + v * RG_F64_LANES);
            made[v] = (philox_vector){{number, number >> 32, substream, substream >> 32}};
        }
        philox_rounds(keys, made, ALONG_TOGETHER);
#pragma GCC unroll 4
        for (size_t v = 0; v < ALONG_TOGETHER; v++)
            store_blocks(words, &made[v], uniforms + 4 * (done + v * RG_F64_LANES));
    }
}

#else

static void philox_listed(const rg_philox_keys *keys, const uint64_t *substreams,
                          const uint64_t *numbers, size_t count, size_t words, uint32_t *uniforms) {
    for (size_t k = 0; k < count; k++) {
        rg_philox_block made = rg_philox(keys, substreams[k], numbers[k]);
        if (words == 2)
            pair_up(made.word, 2);
        memcpy(uniforms + 4 * k, &made, sizeof made);
    }
}

static rg_philox_block block_of_uniforms(const rg_philox_keys *keys, const rg_philox_blocks *wanted,
                                         size_t substream, size_t block) {
    rg_philox_block made =
        rg_philox(keys, wanted->first_substream + substream, wanted->first_block + block);
    if (wanted->uniform_words == 2)
        pair_up(made.word, 2);
    return made;
}

static void philox_along(const rg_philox_keys *keys, const rg_philox_blocks *blocks, size_t pitch,
                         uint32_t *uniforms) {
    for (size_t row = 0; row < blocks->substreams; row++)
        for (size_t k = 0; k < blocks->blocks; k++) {
            const rg_philox_block made = block_of_uniforms(keys, blocks, row, k);
            memcpy(uniforms + row * pitch + 4 * k, &made, sizeof made);
        }
}

static void philox_across(const rg_philox_keys *keys, const rg_philox_blocks *blocks,
                          uint32_t *const rows[4]) {
    const size_t words = blocks->uniform_words;
    for (size_t k = 0; k < blocks->substreams; k++) {
        const rg_philox_block made = block_of_uniforms(keys, blocks, k, 0);
        for (size_t w = 0; w < 4; w++)
            if (rows[w - w % words])
                rows[w - w % words][k * words + w % words] = made.word[w];
    }
}

#endif
