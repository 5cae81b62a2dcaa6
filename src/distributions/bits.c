// The distribution `bits`, whose values are the generator's draws themselves.
#include "distributions/distribution.h"

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    rg_transform *transform = &mapping->transform;
    (void)recipe;
    transform->kind = RANDGRID_BITS;
    return RANDGRID_OK;
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)recipe;
    const double lowest = transform->range.pair_floor;
    return rg_uniform_theory(lowest - 0.5, transform->range.mirror - lowest + 0.5);
}

const rg_distribution rg_bits_distribution = {
    .name = "bits",
    .help = "the raw draws, as uint32",
    .sequence_version = 1,
    .gives = RG_WORDS,
    .prepare = prepare,
    .theory = theory,
};
