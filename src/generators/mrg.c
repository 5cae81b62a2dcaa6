// MRG32k3a's descriptor. Its seeds and substreams are L'Ecuyer's streams and substreams.
#include <inttypes.h>
#include <string.h>

#include "base/status.h"
#include "generators/generator.h"

#define SUBSTREAMS (UINT64_C(1) << 51)

static const rg_draw_range range = RG_MRG_RANGE;
static const uint32_t lecuyers_state[6] = {12345, 12345, 12345, 12345, 12345, 12345};

static randgrid_status resolve(randgrid_recipe *recipe) {
    if (recipe->seed >> 63)
        return RG_BAD_RECIPE("--seed must be below 2^63, not %" PRIu64, recipe->seed);
    if (recipe->first_substream >= SUBSTREAMS)
        return RG_BAD_RECIPE("--first-substream must be below 2^51, not %" PRIu64,
                             recipe->first_substream);
    // A packed run is far shorter than one substream, so only this spacing can leave the stream.
    if (recipe->spacing == RANDGRID_SUBSTREAM &&
        recipe->nb * recipe->nt > SUBSTREAMS - recipe->first_substream)
        return RG_BAD_RECIPE("--spacing substream would run into the draws of the next seed: "
                             "--first-substream + nb * nt must be at most 2^51");
    if (!rg_has_state(recipe))
        memcpy(recipe->state, lecuyers_state, sizeof lecuyers_state);
    return rg_mrg_state_check(recipe->state);
}

static void locate(const randgrid_recipe *recipe, const rg_layout *layout, rg_grid *grid) {
    const uint32_t draws = rg_draws_per_value(recipe);
    const rg_u128 substreams = (rg_u128)recipe->seed * SUBSTREAMS + recipe->first_substream;
    grid->mrg = (rg_mrg_grid){.nb = layout->nb,
                              .nt = layout->nt,
                              .np = layout->np,
                              .draws_per_value = draws,
                              .path_draws = recipe->spacing == RANDGRID_SUBSTREAM
                                                ? RG_MRG_SUBSTREAM_DRAWS
                                                : (rg_u128)draws * layout->np,
                              .origin = rg_mrg_state_at(recipe->state, substreams, recipe->offset)};
}

static const char *draw_formula(const randgrid_recipe *recipe) {
    if (recipe->spacing == RANDGRID_SUBSTREAM)
        return "seed*2^127 + (substream + p)*2^76 + offset + d*n; p = t + nt*b" RG_WHERE_D;
    return "seed*2^127 + substream*2^76 + offset + d*(n + np*p); p = t + nt*b" RG_WHERE_D;
}

// The distance from one base state to another is a discrete logarithm, which is too hard to
// compute.
static rg_seed_relation relation(const randgrid_recipe *a, const randgrid_recipe *b,
                                 bool same_seed) {
    return memcmp(a->state, b->state, sizeof a->state) == 0 ? rg_relation_of_seeds(a, b, same_seed)
                                                            : RG_CANNOT_TELL;
}

static const char *references(const randgrid_recipe *recipe) {
    (void)recipe;
    return "P. L'Ecuyer (1999). Good parameters and implementations for combined multiple "
           "recursive random number generators. Operations Research 47, 159-164.\n"
           "P. L'Ecuyer, R. Simard, E. J. Chen and W. D. Kelton (2002). An object-oriented "
           "random-number package with many long streams and substreams. Operations Research 50, "
           "1073-1075.\n";
}

const rg_generator rg_mrg32k3a = {
    .name = "mrg32k3a",
    .help = "L'Ecuyer's generator, as in R; seeds below 2^63",
    .family = RG_FAMILY_mrg,
    .sequence_version = 1,
    .parameters = {RG_PARAMETER(state,
                                "the base state, or R's .Random.seed; by default six times 12345"),
                   RG_EPOCH_PARAMETER,
                   RG_PARAMETER(first_substream, "the substream of the first path"),
                   RG_PARAMETER(spacing, "with substream, each path has one")},
    .range = &range,
    .seed_bits = 63,
    .resolve = resolve,
    .patches = rg_substream_patches,
    .relation = relation,
    .locate = locate,
    .draw_formula = draw_formula,
    .references = references,
};
