#include "generators/generator.h"

#define ENTRY(constant, name) [constant] = &rg_##name,
const rg_generator *const rg_generators[RG_GENERATOR_COUNT] = {RG_GENERATORS(ENTRY)};

const rg_draw_range rg_word_range = RG_WORD_RANGE;

// An offset and a dataset together are shorter than a substream, so a patch never runs into the
// next substream.
size_t rg_substream_patches(const randgrid_recipe *recipe, rg_patch patches[RG_MAX_PATCHES]) {
    const uint64_t paths = recipe->nb * recipe->nt;
    const uint64_t substreams = recipe->spacing == RANDGRID_SUBSTREAM ? paths : 1;
    patches[0] = (rg_patch){recipe->first_substream, substreams, recipe->offset,
                            paths / substreams * recipe->np * rg_draws_per_value(recipe)};
    return 1;
}

rg_seed_relation rg_relation_of_seeds(const randgrid_recipe *a, const randgrid_recipe *b,
                                      bool same_seed) {
    (void)a, (void)b;
    return same_seed ? RG_SAME_SEQUENCES : RG_OTHER_SEQUENCES;
}
