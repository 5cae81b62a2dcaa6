// Sobol's descriptor. A path is a point, and its values are that point's coordinates.
#include <inttypes.h>

#include "base/table_cache.h"
#include "generators/generator.h"
#include "maths/sobol.h"

#define POINTS (UINT64_C(1) << 32)
#define SHUFFLE_SUBSTREAM (UINT64_C(1) << 32) // Lower substreams hold the dimensions' keys.

static randgrid_status check_size(const randgrid_recipe *recipe) {
    const uint64_t paths = recipe->nb * recipe->nt;
    if (paths == 1)
        return RG_BAD_RECIPE(
            "sobol is no use for a single path, whose values would be the "
            "coordinates of one Sobol point: give --shape PATHS,DIMENSIONS, such as "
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

// The first axis numbers the points. With time first, each step would be one point and the paths
// its coordinates, and every sum along a path would be far too even.
static randgrid_status check_axes(const randgrid_recipe *recipe) {
    const randgrid_axis *shape = recipe->shape;
    for (int axis = 1; axis < RANDGRID_MOST_AXES; axis++)
        if (rg_axis_is_named(&shape[axis], "path"))
            return RG_BAD_RECIPE("sobol makes one point for each index of the first axis, which "
                                 "is '%s' here: move '%s' to the front of --shape",
                                 shape[0].name, shape[axis].name);
    if (shape[0].length > 0 && recipe->np > recipe->nb && !rg_axis_is_named(shape, "path"))
        return RG_BAD_RECIPE("--shape gives sobol %" PRIu64 " points in %" PRIu64 " dimensions, "
                             "so its axes are probably in the wrong order. Put the paths first; "
                             "if they are first already, name that axis path",
                             recipe->nb, recipe->np);
    return RANDGRID_OK;
}

static randgrid_status resolve(randgrid_recipe *recipe) {
    if (!rg_takes_stream(recipe) && (recipe->stream[0] || recipe->epoch))
        return RG_BAD_RECIPE("--%s applies to sobol only with --scramble shuffled, since two "
                             "scrambles of the same points in the same order are strongly "
                             "dependent. With this scramble, give --no-stream, and give a second "
                             "input other dimensions by --first-dimension",
                             recipe->epoch ? "epoch" : "stream");
    if (recipe->resolution == 53)
        return RG_BAD_RECIPE("--resolution 53 does not apply to sobol, whose coordinates have 32 "
                             "bits: leave it out");
    if (recipe->scramble == RANDGRID_UNSCRAMBLED && (recipe->seed || recipe->replicate))
        return RG_BAD_RECIPE("--%s does not apply to --scramble none, which always gives the same "
                             "points: for replicates take --scramble shuffled",
                             recipe->seed ? "seed" : "replicate");
    RG_TRY(check_size(recipe));
    return recipe->scramble == RANDGRID_SHUFFLED ? check_axes(recipe) : RANDGRID_OK;
}

// Returns the length of a row of the table. It has spare words because loops may read a vector past
// a path's last point.
static uint32_t pitch_of(const randgrid_recipe *recipe) {
    return (uint32_t)rg_round_up(recipe->np, 16) + 16;
}

// The hash's keys a and b are the first two draws of a substream. rg_sobol_word() takes them
// multiplied out.
static void draw_keys(const rg_philox_keys *seed, uint64_t substream, uint32_t *addend,
                      uint32_t *factor) {
    const rg_philox_block drawn = rg_philox(seed, substream, 0);
    *factor = drawn.word[1] | 1;
    *addend = drawn.word[0] * *factor;
}

static rg_sobol_grid grid_of(const randgrid_recipe *recipe) {
    const rg_philox_keys keys = rg_philox_keys_of(recipe->seed);
    rg_sobol_grid grid = {.first_point = (uint32_t)recipe->offset,
                          .pitch = pitch_of(recipe),
                          .is_scrambled = recipe->scramble != RANDGRID_UNSCRAMBLED,
                          .is_shuffled = recipe->scramble == RANDGRID_SHUFFLED};
    draw_keys(&keys, SHUFFLE_SUBSTREAM, &grid.shuffle_addend, &grid.shuffle_factor);
    return grid;
}

static void locate(const randgrid_recipe *recipe, const rg_layout *layout, rg_grid *grid) {
    (void)layout;
    grid->sobol = grid_of(recipe);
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
        rg_sobol_columns(recipe->first_dimension + n, rows);
        draw_keys(&keys, recipe->first_dimension + n, &rows[RG_SOBOL_ADDENDS],
                  &rows[RG_SOBOL_FACTORS]);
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
    if (recipe->scramble == RANDGRID_SHUFFLED)
        return "coordinate first_dimension + n of point shuffle(offset + p); p = t + nt*b";
    return "coordinate first_dimension + n of point offset + p; p = t + nt*b";
}

#define OF_THE_POINTS                                                                              \
    "I. M. Sobol (1967). On the distribution of points in a cube and the approximate evaluation "  \
    "of integrals. USSR Computational Mathematics and Mathematical Physics 7, 86-112.\n"           \
    "S. Joe and F. Y. Kuo (2008). Constructing Sobol sequences with better two-dimensional "       \
    "projections. SIAM Journal on Scientific Computing 30, 2635-2654.\n"

#define OF_THE_SCRAMBLE                                                                            \
    "A. B. Owen (1995). Randomly permuted (t,m,s)-nets and (t,s)-sequences. Lecture Notes in "     \
    "Statistics 106, 299-317.\n"                                                                   \
    "N. Vegdahl (2021). Building a better LK hash.\n"

static const char *references(const randgrid_recipe *recipe) {
    if (recipe->scramble == RANDGRID_UNSCRAMBLED)
        return OF_THE_POINTS;
    if (recipe->scramble == RANDGRID_OWEN)
        return OF_THE_POINTS OF_THE_SCRAMBLE;
    return OF_THE_POINTS OF_THE_SCRAMBLE "B. Burley (2020). Practical hash-based Owen scrambling. "
                                         "Journal of Computer Graphics Techniques 9(4), 1-20.\n";
}

// The points are cut into aligned runs whose lengths are powers of two, at most 62 of them, since
// the shuffle keeps such a run together.
static size_t patches_of(const randgrid_recipe *recipe, rg_patch patches[RG_MAX_PATCHES]) {
    const rg_sobol_grid grid = grid_of(recipe);
    const uint64_t paths = recipe->nb * recipe->nt;
    size_t count = 0;
    for (uint64_t path = 0, length; path < paths; path += length) {
        for (length = POINTS; (recipe->offset + path) % length != 0 || length > paths - path;)
            length /= 2;
        const uint64_t first_point = rg_sobol_point(&grid, (uint32_t)path) / length * length;
        patches[count++] = (rg_patch){recipe->first_dimension, recipe->np, first_point, length};
    }
    return count;
}

// Without a shuffle, another scramble leaves the points the same and in the same order. That is
// sound only as a replicate of the whole study.
static rg_seed_relation relation(const randgrid_recipe *a, const randgrid_recipe *b,
                                 bool same_seed) {
    const bool is_shuffled = a->scramble == RANDGRID_SHUFFLED || b->scramble == RANDGRID_SHUFFLED;
    const bool are_replicates = a->seed == b->seed && a->scramble == b->scramble;
    return !same_seed && (is_shuffled || are_replicates) ? RG_OTHER_SEQUENCES : RG_SAME_SEQUENCES;
}

const rg_generator rg_sobol = {
    .name = "sobol",
    .help = "quasi-random: a path is a Sobol point, in up to 21201 dimensions",
    .family = RG_FAMILY_sobol,
    .sequence_version = 2,
    .parameters = {RG_EPOCH_PARAMETER,
                   RG_PARAMETER(scramble, "how the Sobol points are made random",
                                .default_value = RANDGRID_SHUFFLED),
                   RG_PARAMETER(first_dimension, "of a path's first value")},
    .range = &rg_word_range,
    .seed_bits = 64,
    .is_quasi = true,
    .has_bridge = true,
    .resolve = resolve,
    .draw_formula = draw_formula,
    .references = references,
    .patches = patches_of,
    .relation = relation,
    .locate = locate,
    .tabulate = tabulate,
};
