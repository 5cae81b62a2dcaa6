// Philox4x32-10, of Salmon, Moraes, Dror and Shaw: ten rounds turn a 128-bit counter into a block
// of four words. Draw j of substream s is word j mod 4 of the block whose counter is s * 2^64 +
// floor(j / 4).
#pragma once

#include "lanes.h"

#define RG_PHILOX_M0 0xD2511F53U
#define RG_PHILOX_M1 0xCD9E8D57U
enum { RG_PHILOX_ROUNDS = 10 };

// The key as each round has it, worked out beforehand.
typedef struct {
    uint32_t of[RG_PHILOX_ROUNDS][2];
} rg_philox_keys;

RG_INLINE rg_philox_keys rg_philox_keys_of(uint64_t seed) {
    rg_philox_keys keys;
    RG_UNROLL
    for (uint32_t round = 0; round < RG_PHILOX_ROUNDS; round++) {
        keys.of[round][0] = (uint32_t)seed + round * 0x9E3779B9U;
        keys.of[round][1] = (uint32_t)(seed >> 32) + round * 0xBB67AE85U;
    }
    return keys;
}

typedef struct {
    uint32_t word[4];
} rg_philox_block;

// Which draw goes where. Point n of path p starts at draw 4 * first_block + phase + path_draws * p
// + draws_per_value * n, of substream first_substream + path_substreams * p.
typedef struct {
    uint64_t nb, nt, np;
    uint64_t first_substream, path_substreams;
    uint64_t first_block, path_draws;
    uint32_t phase, draws_per_value;
    rg_philox_keys keys;
} rg_philox_grid;

// A draw: word `phase` of a block.
typedef struct {
    uint64_t substream, block;
    uint32_t phase;
} rg_philox_place;

RG_INLINE rg_philox_place rg_philox_locate(const rg_philox_grid *grid, uint64_t path,
                                           uint64_t point) {
    const uint64_t draw = grid->phase + grid->path_draws * path + grid->draws_per_value * point;
    const rg_philox_place place = {grid->first_substream + grid->path_substreams * path,
                                   grid->first_block + draw / 4, (uint32_t)(draw % 4)};
    return place;
}

// `product` must be RG_PHILOX_M1 times the low word of the substream. A caller that steps through
// substreams can get that by adding, which a GPU does more quickly than multiplying.
RG_INLINE rg_philox_block rg_philox_with_product(const rg_philox_keys *keys, uint64_t substream,
                                                 uint64_t block, uint64_t product) {
    rg_philox_block c = {{(uint32_t)block, (uint32_t)(block >> 32), (uint32_t)substream,
                          (uint32_t)(substream >> 32)}};
    RG_UNROLL
    for (int round = 0; round < RG_PHILOX_ROUNDS; round++) {
        const uint64_t a = (uint64_t)RG_PHILOX_M0 * c.word[0];
        const uint64_t b = round == 0 ? product : (uint64_t)RG_PHILOX_M1 * c.word[2];
        c.word[0] = (uint32_t)(b >> 32) ^ c.word[1] ^ keys->of[round][0];
        c.word[1] = (uint32_t)b;
        c.word[2] = (uint32_t)(a >> 32) ^ c.word[3] ^ keys->of[round][1];
        c.word[3] = (uint32_t)a;
    }
    return c;
}

RG_INLINE rg_philox_block rg_philox(const rg_philox_keys *keys, uint64_t substream,
                                    uint64_t block) {
    return rg_philox_with_product(keys, substream, block,
                                  (uint64_t)RG_PHILOX_M1 * (uint32_t)substream);
}

// Returns the four draws that start at word `phase` of a block and continue into the next. It
// selects the words by conditions and not by an index, which lets a GPU keep them in registers.
RG_INLINE rg_philox_block rg_philox_straddle(rg_philox_block block, rg_philox_block next,
                                             uint32_t phase) {
    const uint32_t all[7] = {block.word[0], block.word[1], block.word[2], block.word[3],
                             next.word[0],  next.word[1],  next.word[2]};
    uint32_t most[5];
    for (int k = 0; k < 5; k++)
        most[k] = phase & 2 ? all[k + 2] : all[k];
    for (int k = 0; k < 4; k++)
        block.word[k] = phase & 1 ? most[k + 1] : most[k];
    return block;
}

// Returns the 64-bit FNV-1a hash of a stream's name.
RG_INLINE uint64_t rg_hash_of_name(const char *name) {
    uint64_t hash = 0xCBF29CE484222325;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001B3;
    return hash;
}

// Returns the working seed of a stream, for any generator. It is a block of Philox. The user's seed
// is the key, and the counter is made of the epoch and the hash of the stream's name. Replicates
// count on from there, so the replicates of one stream never share a seed.
RG_INLINE uint64_t rg_seed_of_stream(uint64_t seed, uint64_t name_hash, uint64_t epoch,
                                     uint32_t replicate) {
    const rg_philox_keys keys = rg_philox_keys_of(seed);
    const rg_philox_block block = rg_philox(&keys, UINT64_MAX - epoch, name_hash);
    return ((uint64_t)block.word[1] << 32 | block.word[0]) + replicate;
}
