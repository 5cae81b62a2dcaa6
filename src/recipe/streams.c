// The working seed is a block of Philox. The user's seed is the key, and the counter is made of the
// epoch and a hash of the stream's name. Replicates count on from there, so the replicates of one
// stream never share a seed.
#include "recipe/streams.h"
#include "generators/philox.h"

#include <inttypes.h>
#include <stdio.h>

void rg_set_default_stream(randgrid_recipe *recipe) {
    memset(recipe->stream, 0, sizeof recipe->stream);
    snprintf(recipe->stream, sizeof recipe->stream, "%s", rg_distribution_of(recipe)->name);
    recipe->no_stream = 0;
}

bool rg_has_default_stream(const randgrid_recipe *recipe) {
    return strcmp(recipe->stream, rg_distribution_of(recipe)->name) == 0;
}

randgrid_status rg_resolve_stream(randgrid_recipe *recipe) {
    if (recipe->epoch >> 63)
        return RG_BAD_RECIPE("--epoch must be below 2^63, not %" PRIu64, recipe->epoch);
    if (recipe->stream[0] && recipe->no_stream)
        return RG_BAD_RECIPE("--stream and --no-stream contradict each other: give only one");
    if (recipe->stream[0] || recipe->no_stream)
        return RANDGRID_OK;
    // Raw words and a given state are asked for in order to get the generator's own sequence.
    if (recipe->distribution == RANDGRID_BITS || rg_has_state(recipe) || !rg_takes_stream(recipe))
        recipe->no_stream = 1;
    else
        rg_set_default_stream(recipe);
    return RANDGRID_OK;
}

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
    const rg_philox_block block =
        rg_philox(&keys, UINT64_MAX - recipe->epoch, fnv_1a(recipe->stream));
    const uint64_t hash = (uint64_t)block.word[1] << 32 | block.word[0];
    return (hash + recipe->replicate) & UINT64_MAX >> (64 - rg_generator_of(recipe)->seed_bits);
}
