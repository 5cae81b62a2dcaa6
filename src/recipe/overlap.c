#include "recipe/overlap.h"

#include "recipe/streams.h"

// Returns the length that two runs have in common. It works from the distance between their starts,
// because an end may lie past 2^64.
static uint64_t common_length(rg_run a, rg_run b) {
    const rg_run earlier = a.first <= b.first ? a : b;
    const rg_run later = a.first <= b.first ? b : a;
    const uint64_t lead = later.first - earlier.first;
    return lead < earlier.count ? rg_min_u64(earlier.count - lead, later.count) : 0;
}

static uint64_t common_area(const rg_patch *a, const rg_patch *b) {
    return common_length((rg_run){a->first_sequence, a->sequences},
                         (rg_run){b->first_sequence, b->sequences}) *
           common_length((rg_run){a->first_draw, a->draws}, (rg_run){b->first_draw, b->draws});
}

static size_t patches_of(randgrid_recipe recipe, rg_patch patches[RG_MAX_PATCHES]) {
    recipe.seed = rg_working_seed(&recipe);
    return rg_generator_of(&recipe)->patches(&recipe, patches);
}

rg_common_draws rg_draws_in_common(const randgrid_recipe *a, const randgrid_recipe *b) {
    const rg_generator *generator = rg_generator_of(a);
    if (generator != rg_generator_of(b))
        return (rg_common_draws){true, 0};
    const rg_seed_relation relation =
        generator->relation(a, b, rg_working_seed(a) == rg_working_seed(b));
    if (relation != RG_SAME_SEQUENCES)
        return (rg_common_draws){relation != RG_CANNOT_TELL, 0};
    rg_patch patches[2][RG_MAX_PATCHES];
    const size_t counts[2] = {patches_of(*a, patches[0]), patches_of(*b, patches[1])};
    uint64_t draws = 0;
    for (size_t j = 0; j < counts[0]; j++)
        for (size_t k = 0; k < counts[1]; k++)
            draws += common_area(&patches[0][j], &patches[1][k]);
    return (rg_common_draws){true, draws};
}
