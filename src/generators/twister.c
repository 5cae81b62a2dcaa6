// The descriptors of MTGP32 and MT19937.
#include <inttypes.h>
#include <string.h>

#include "base/status.h"
#include "generators/generator.h"
#include "generators/mtgp_sets.h"

static randgrid_status resolve_mt19937(randgrid_recipe *recipe) {
    if (recipe->seed > UINT32_MAX)
        return RG_BAD_RECIPE("--seed must be below 2^32 for a twister, not %" PRIu64
                             " (mrg32k3a takes seeds below 2^63)",
                             recipe->seed);
    return RANDGRID_OK;
}

static randgrid_status resolve_mtgp(randgrid_recipe *recipe) {
    RG_TRY(resolve_mt19937(recipe));
    if (recipe->first_set >= RG_MTGP_SETS)
        return RG_BAD_RECIPE("--first-set must be from 0 to 127, not %u", recipe->first_set);
    const uint32_t most = rg_mtgp_max_sets(recipe);
    if (recipe->sets == 0)
        recipe->sets = most;
    if (recipe->sets > most && most == recipe->nb)
        return RG_BAD_RECIPE("--sets %u is more than the blocks (--nb): use at most %u",
                             recipe->sets, most);
    if (recipe->sets > most)
        return RG_BAD_RECIPE(
            "--sets %u is more than the sets from --first-set %u to 127: use at most %u",
            recipe->sets, recipe->first_set, most);
    return RANDGRID_OK;
}

static void locate(const randgrid_recipe *recipe, const rg_layout *layout, rg_grid *grid) {
    grid->twister = (rg_twister_grid){.layout = *layout,
                                      .generator = recipe->generator,
                                      .first_set = recipe->first_set,
                                      .sequences = recipe->sets ? recipe->sets : 1,
                                      .seed = (uint32_t)recipe->seed,
                                      .draws_per_value = rg_draws_per_value(recipe),
                                      .offset = recipe->offset};
}

static const char *mtgp_formula(const randgrid_recipe *recipe) {
    (void)recipe;
    return "offset + d*(i - nt*np*ceil(g*nb/sets)) of parameter set first_set + g; "
           "g = floor(b*sets/nb)" RG_WHERE_D;
}

static const char *mt19937_formula(const randgrid_recipe *recipe) {
    (void)recipe;
    return "offset + d*i" RG_WHERE_D;
}

static size_t list_sets(const randgrid_recipe *recipe, rg_index indexes[RG_MAX_INDEXES]) {
    indexes[0] = (rg_index){.name = "set_numbers", .bytes_each = 4, .count = recipe->sets};
    indexes[1] = (rg_index){.name = "set_first_blocks", .bytes_each = 8, .count = recipe->sets};
    for (uint32_t g = 0; g < recipe->sets; g++) {
        indexes[0].numbers[g] = recipe->first_set + g;
        indexes[1].numbers[g] = rg_even_part(recipe->nb, g, recipe->sets).first;
    }
    return 2;
}

static size_t patches_of_sets(const randgrid_recipe *recipe, rg_patch patches[RG_MAX_PATCHES]) {
    const uint64_t sets = rg_max_u64(1, recipe->sets);
    const uint64_t block_draws = recipe->nt * recipe->np * rg_draws_per_value(recipe);
    for (uint64_t g = 0; g < sets; g++)
        patches[g] = (rg_patch){recipe->first_set + g, 1, recipe->offset,
                                rg_even_part(recipe->nb, g, sets).count * block_draws};
    return sets;
}

static const char *warn_of_nb(const randgrid_recipe *recipe, const randgrid_recipe *earlier) {
    if (recipe->nb == earlier->nb || recipe->seed != earlier->seed ||
        recipe->replicate != earlier->replicate || strcmp(recipe->stream, earlier->stream) != 0)
        return NULL;
    return "MTGP32's values depend on --nb: this dataset moves and repeats the other's blocks, and "
           "does not extend it. For more data take a new --replicate";
}

static const char *mtgp_references(const randgrid_recipe *recipe) {
    (void)recipe;
    return "M. Saito and M. Matsumoto (2013). Variants of Mersenne Twister suitable for graphic "
           "processors. ACM Transactions on Mathematical Software 39, article 12.\n";
}

static const char *mt19937_references(const randgrid_recipe *recipe) {
    (void)recipe;
    return "M. Matsumoto and T. Nishimura (1998). Mersenne Twister: a 623-dimensionally "
           "equidistributed uniform pseudo-random number generator. ACM Transactions on Modeling "
           "and Computer Simulation 8, 3-30.\n";
}

#define TWISTER                                                                                    \
    .help = "seeds below 2^32", .family = RG_FAMILY_twister, .sequence_version = 1,                \
    .range = &rg_word_range, .seed_bits = 32, .has_slow_jumps = true, .locate = locate,            \
    .patches = patches_of_sets, .relation = rg_relation_of_seeds

#define MTGP                                                                                       \
    TWISTER,                                                                                       \
        .parameters = {RG_PARAMETER(                                                               \
                           sets,                                                                   \
                           "how many parameter sets, or 'ranks'; by default the most allowed"),    \
                       RG_PARAMETER(first_set, "the first of them, 0 to 127")},                    \
        .resolve = resolve_mtgp, .draw_formula = mtgp_formula, .indexes = list_sets,               \
        .warning = warn_of_nb, .references = mtgp_references

const rg_generator rg_mtgp32_11213 = {.name = "mtgp32-11213", MTGP};
const rg_generator rg_mtgp32_23209 = {.name = "mtgp32-23209", .alias = "mtgp32", MTGP};
const rg_generator rg_mtgp32_44497 = {.name = "mtgp32-44497", MTGP};
const rg_generator rg_mt19937 = {.name = "mt19937",
                                 TWISTER,
                                 .resolve = resolve_mt19937,
                                 .draw_formula = mt19937_formula,
                                 .references = mt19937_references};
