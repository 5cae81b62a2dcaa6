// Philox4x32-10's descriptor. The seed is its key.
#include "base/status.h"
#include "generators/generator.h"

static randgrid_status resolve(randgrid_recipe *recipe) {
    if (recipe->spacing == RANDGRID_SUBSTREAM &&
        recipe->nb * recipe->nt - 1 > UINT64_MAX - recipe->first_substream)
        return RG_BAD_RECIPE(
            "--spacing substream would run out of substreams: --first-substream + nb * "
            "nt must be at most 2^64");
    return RANDGRID_OK;
}

static void locate(const randgrid_recipe *recipe, const rg_layout *layout, rg_grid *grid) {
    const bool packed = recipe->spacing == RANDGRID_PACKED;
    const uint32_t draws = rg_draws_per_value(recipe);
    grid->philox = (rg_philox_grid){.nb = layout->nb,
                                    .nt = layout->nt,
                                    .np = layout->np,
                                    .first_substream = recipe->first_substream,
                                    .path_substreams = !packed,
                                    .first_block = recipe->offset / 4,
                                    .path_draws = packed ? draws * layout->np : 0,
                                    .phase = (uint32_t)(recipe->offset % 4),
                                    .draws_per_value = draws,
                                    .keys = rg_philox_keys_of(recipe->seed)};
}

rg_philox_grid rg_philox_grid_simplified(const rg_philox_grid *grid) {
    rg_philox_grid simplest = *grid;
    if (grid->np == 1) {
        simplest.nb *= simplest.nt;
        simplest.nt = 1;
    }
    if (simplest.nt == 1 && grid->path_draws > 0) {
        simplest.np *= simplest.nb;
        simplest.nb = 1;
    }
    return simplest;
}

static const char *draw_formula(const randgrid_recipe *recipe) {
    if (recipe->spacing == RANDGRID_SUBSTREAM)
        return "offset + d*n of substream (substream + p), with key seed; p = t + nt*b" RG_WHERE_D;
    return "offset + d*(n + np*p) of substream (substream), with key seed; p = t + nt*b" RG_WHERE_D;
}

static const char *references(const randgrid_recipe *recipe) {
    (void)recipe;
    return "J. K. Salmon, M. A. Moraes, R. O. Dror and D. E. Shaw (2011). Parallel random numbers: "
           "as easy as 1, 2, 3. Proceedings of SC11, article 16.\n";
}

const rg_generator rg_philox4x32_10 = {
    .name = "philox",
    .alias = "philox4x32-10",
    .help = "the quickest on a GPU; any 64-bit seed",
    .family = RG_FAMILY_philox,
    .sequence_version = 1,
    .parameters = {RG_EPOCH_PARAMETER,
                   RG_PARAMETER(first_substream, "the substream of the first path"),
                   RG_PARAMETER(spacing, "with substream, each path has one",
                                .default_value = RANDGRID_SUBSTREAM)},
    .range = &rg_word_range,
    .seed_bits = 64,
    .has_bridge = true,
    .resolve = resolve,
    .patches = rg_substream_patches,
    .relation = rg_relation_of_seeds,
    .locate = locate,
    .draw_formula = draw_formula,
    .references = references,
};
