// Sobol's descriptor. A path is a point, and its values are that point's coordinates.
#include <inttypes.h>

#include "base/table_cache.h"
#include "generators/generator.h"
#include "generators/sobol_directions.h"

#define POINTS (UINT64_C(1) << 32)
#define ANOTHER_INPUT "other dimensions, by --first-dimension"

static randgrid_status check_size(const randgrid_recipe *recipe) {
    const uint64_t paths = recipe->nb * recipe->nt;
    if (paths == 1)
        return RG_BAD_RECIPE("sobol is no use for a single path, whose values would be the "
                             "coordinates of one point: give --shape PATHS,DIMENSIONS, such as "
                             "--shape 2^14,1");
    if (recipe->first_dimension + recipe->np > RG_SOBOL_DIMENSIONS)
        return RG_BAD_RECIPE("sobol has %d dimensions, and --first-dimension and a path's %" PRIu64
                             " values need more: make the first axis the paths, or take philox",
                             RG_SOBOL_DIMENSIONS, recipe->np);
    if (paths > POINTS || recipe->offset > POINTS - paths)
        return RG_BAD_RECIPE(
            "sobol has 2^32 points, and --offset and the paths need more: for more "
            "take another --replicate");
    return RANDGRID_OK;
}

static randgrid_status settle(randgrid_recipe *recipe) {
    if (recipe->stream[0])
        return RG_BAD_RECIPE(
            "--stream does not apply to sobol, since two scrambles of the same "
            "dimensions are strongly dependent. A second input takes " ANOTHER_INPUT);
    if (recipe->resolution == 53)
        return RG_BAD_RECIPE("--resolution 53 does not apply to sobol, whose coordinates have 32 "
                             "bits: leave it out");
    if (recipe->scramble == RANDGRID_UNSCRAMBLED && (recipe->seed || recipe->replicate))
        return RG_BAD_RECIPE("--%s does not apply to --scramble none, which always gives the same "
                             "points: for replicates take --scramble owen",
                             recipe->seed ? "seed" : "replicate");
    return check_size(recipe);
}

// Loops may read a vector past a path's last point.
static uint32_t pitch_of(const randgrid_recipe *recipe) {
    return (uint32_t)rg_round_up(recipe->np, 16) + 16;
}

static void locate(const randgrid_recipe *recipe, const rg_layout *layout, rg_grid *grid) {
    (void)layout;
    grid->sobol = (rg_sobol_grid){(uint32_t)recipe->offset, pitch_of(recipe),
                                  recipe->scramble == RANDGRID_OWEN};
}

static randgrid_status build(const void *context, const rg_transform *unused, rg_table *table) {
    (void)unused;
    const randgrid_recipe *recipe = context;
    const size_t pitch = pitch_of(recipe);
    const rg_philox_keys keys = rg_philox_keys_of(recipe->seed);
    uint32_t *words = rg_table_allocate(table, RG_SOBOL_ROWS * pitch * sizeof *words);
    if (!words)
        return RG_NO_MEMORY();
    for (uint32_t n = 0; n < recipe->np; n++) {
        uint32_t rows[RG_SOBOL_ROWS];
        const rg_philox_block drawn = rg_philox(&keys, recipe->first_dimension + n, 0);
        rg_sobol_columns(recipe->first_dimension + n, rows);
        rows[RG_SOBOL_FACTORS] = drawn.word[1] | 1;
        rows[RG_SOBOL_ADDENDS] = drawn.word[0] * rows[RG_SOBOL_FACTORS];
        for (size_t row = 0; row < RG_SOBOL_ROWS; row++)
            words[row * pitch + n] = rows[row];
    }
    return RANDGRID_OK;
}

static randgrid_status tabulate(const randgrid_recipe *recipe, rg_table *table) {
    const rg_table_key key = {.law = (void (*)(void))build,
                              .parameters = {(uint32_t)recipe->seed, (uint32_t)(recipe->seed >> 32),
                                             recipe->first_dimension, (double)recipe->np}};
    return rg_table_hold(&key, build, recipe, &(rg_transform){0}, table);
}

static const char *draw_formula(const randgrid_recipe *recipe) {
    (void)recipe;
    return "coordinate first_dimension + n of point offset + p; p = t + nt*b";
}

#define OF_THE_POINTS                                                                              \
    "I. M. Sobol (1967). On the distribution of points in a cube and the approximate evaluation "  \
    "of integrals. USSR Computational Mathematics and Mathematical Physics 7, 86-112.\n"           \
    "S. Joe and F. Y. Kuo (2008). Constructing Sobol sequences with better two-dimensional "       \
    "projections. SIAM Journal on Scientific Computing 30, 2635-2654.\n"

static const char *references(const randgrid_recipe *recipe) {
    if (recipe->scramble == RANDGRID_UNSCRAMBLED)
        return OF_THE_POINTS;
    return OF_THE_POINTS "A. B. Owen (1995). Randomly permuted (t,m,s)-nets and (t,s)-sequences. "
                         "Lecture Notes in Statistics 106, 299-317.\n"
                         "N. Vegdahl (2021). Building a better LK hash.\n";
}

static size_t patches_of(const randgrid_recipe *recipe, rg_patch patches[RG_MOST_PATCHES]) {
    patches[0] =
        (rg_patch){recipe->first_dimension, recipe->np, recipe->offset, recipe->nb * recipe->nt};
    return 1;
}

// Another scramble leaves the points the same, and is sound only as a replicate of the whole study.
static rg_kinship kinship(const randgrid_recipe *a, const randgrid_recipe *b, bool same_seed) {
    const bool are_replicates = !same_seed && a->seed == b->seed && a->scramble == b->scramble;
    return are_replicates ? RG_OTHER_SEQUENCES : RG_SAME_SEQUENCES;
}

const rg_generator rg_sobol = {
    .name = "sobol",
    .help = "quasi-random: a path is a point in up to 21201 dimensions",
    .family = RG_FAMILY_sobol,
    .sequence_version = 2,
    .parameters = {RG_PARAMETER(scramble, "with none, it takes no seed"),
                   RG_PARAMETER(first_dimension, "of a path's first value")},
    .range = &rg_word_range,
    .seed_bits = 64,
    .is_quasi = true,
    .has_bridge = true,
    .another_input = ANOTHER_INPUT,
    .settle = settle,
    .draw_formula = draw_formula,
    .references = references,
    .patches = patches_of,
    .kinship = kinship,
    .locate = locate,
    .tabulate = tabulate,
};
