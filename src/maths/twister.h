// The recurrences of MTGP32 and MT19937. With a state of N words, draw k makes the word x[k + N]
// from x[k], x[k + 1] and x[k + pos], and its output is that word, tempered.
#pragma once

#include "lanes.h"

typedef struct {
    uint32_t words; // N
    uint32_t pos, left_shift, right_shift, mask;
} rg_twister_shape;

typedef struct {
    uint32_t recursion[16], tempering[16];
    rg_twister_shape shape;
    uint32_t is_mtgp; // MT19937 otherwise, which uses no table, shift or mask from here
    uint32_t degree;  // the Mersenne exponent
    uint32_t width;   // words that a GPU block makes between barriers: at most N - pos
} rg_twister;

RG_INLINE rg_u32 rg_twister_next(const rg_twister_shape *shape, const uint32_t recursion[16],
                                 bool is_mtgp, rg_u32 oldest, rg_u32 second, rg_u32 at_pos) {
    if (!is_mtgp) {
        const rg_u32 joined = (oldest & 0x80000000U) | (second & 0x7fffffffU);
        return at_pos ^ (joined >> 1) ^ rg_if_odd(second, 0x9908b0dfU);
    }
    const rg_u32 a = (oldest & shape->mask) ^ second;
    const rg_u32 b =
        a ^ (a << rg_u32_of(shape->left_shift)) ^ (at_pos >> rg_u32_of(shape->right_shift));
    return b ^ rg_lookup(recursion, b);
}

// `before_pos` is x[k + pos - 1].
RG_INLINE rg_u32 rg_twister_temper(const uint32_t tempering[16], bool is_mtgp, rg_u32 word,
                                   rg_u32 before_pos) {
    if (!is_mtgp) {
        word ^= word >> 11;
        word ^= (word << 7) & 0x9d2c5680U;
        word ^= (word << 15) & 0xefc60000U;
        return word ^ (word >> 18);
    }
    const rg_u32 halves = before_pos ^ (before_pos >> 16);
    return word ^ rg_lookup(tempering, halves ^ (halves >> 8));
}
