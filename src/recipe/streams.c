// A stream's seed is a block of Philox, with the user's seed as the key and a hash of the name as
// the counter. Replicates count on from there, so those of one stream never share a seed.
#include "recipe/streams.h"

static uint64_t fnv_1a(const char *name) {
    uint64_t hash = 0xCBF29CE484222325;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001B3;
    return hash;
}

uint64_t rg_working_seed(const randgrid_recipe *recipe) {
    if (!rg_has_working_seed(recipe))
        return recipe->seed;
    const rg_philox_keys keys = rg_philox_keys_of(recipe->seed);
    const rg_philox_block block = rg_philox(&keys, UINT64_MAX, fnv_1a(recipe->stream));
    const uint64_t hash = (uint64_t)block.word[1] << 32 | block.word[0];
    return (hash + recipe->replicate) & UINT64_MAX >> (64 - rg_generator_of(recipe)->seed_bits);
}
