#include "support/cases.h"

#include <inttypes.h>
#include <math.h>

#include "generators/mtgp_sets.h"
#include "maths/mrg32k3a.h"
#include "recipe/encoding.h"
#include "recipe/resolve.h"
#include "support/testing.h"

rg_plan plan_of(const randgrid_recipe *recipe) {
    rg_plan plan;
    assert_ok(rg_plan_make(recipe, &plan));
    return plan;
}

enum {
    KINDS = RG_GENERATOR_COUNT * RG_DISTRIBUTION_COUNT * RG_TYPE_COUNT * 2 * RG_SEQUENCE_VERSION
};

static uint32_t take_digit(size_t *number, size_t base) {
    const uint32_t digit = (uint32_t)(*number % base);
    *number /= base;
    return digit;
}

static bool kind_of_recipe(size_t number, randgrid_recipe *recipe) {
    const uint32_t generator = take_digit(&number, RG_GENERATOR_COUNT);
    *recipe = rg_recipe_default(generator, take_digit(&number, RG_DISTRIBUTION_COUNT));
    recipe->type = take_digit(&number, RG_TYPE_COUNT);
    recipe->resolution = take_digit(&number, 2) ? 53 : 32;
    recipe->sequence_version = 1 + take_digit(&number, RG_SEQUENCE_VERSION);
    recipe->nb = rg_generators[generator]->is_quasi ? 2 : 1;
    rg_recipe_take_examples(recipe, false);
    randgrid_recipe resolved;
    return rg_recipe_resolve(recipe, &resolved) == RANDGRID_OK;
}

bool next_kind_of_recipe(size_t *number, randgrid_recipe *recipe) {
    while (*number < KINDS)
        if (kind_of_recipe((*number)++, recipe))
            return true;
    return false;
}

uint64_t roll(seeded_dice *dice) {
    uint64_t x = dice->state += 0x9e3779b97f4a7c15; // Steele, Lea and Flood's SplitMix64
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

uint64_t roll_below(seeded_dice *dice, uint64_t bound) { return roll(dice) % bound; }

// From 1 to 2^bits, evenly in the logarithm.
static uint64_t any_size(seeded_dice *dice, uint64_t bits) {
    const uint64_t top = UINT64_C(1) << roll_below(dice, bits + 1);
    return roll_below(dice, 3) ? 1 + roll_below(dice, top) : top;
}

static void roll_shape(seeded_dice *dice, randgrid_recipe *recipe, bool vast) {
    static const uint64_t widths[] = {1, 1, 2, 3, 7, 31, 32, 33, 100, 256, 1000, 65535, 65536};
    recipe->nt =
        roll_below(dice, 3) ? widths[roll_below(dice, RG_LENGTH(widths))] : any_size(dice, 9);
    if (!vast) {
        recipe->np = 1 + (any_size(dice, 17) - 1) % rg_divide_up(1 << 17, recipe->nt);
        recipe->nb = 1 + (any_size(dice, 12) - 1) % rg_divide_up(1 << 19, recipe->nt * recipe->np);
        return;
    }
    const uint64_t total = roll_below(dice, 2) ? RG_MAX_VALUES : UINT64_C(1) << 34;
    recipe->np = rg_min_u64(any_size(dice, roll_below(dice, 2) ? 12 : 63), total / recipe->nt);
    recipe->nb = total / recipe->nt / recipe->np;
}

static void roll_parameters(seeded_dice *dice, randgrid_recipe *recipe) {
    static const double scales[] = {0.1, 3, 1e-41, 1e30}; // one is subnormal in float32
    const double scale = scales[roll_below(dice, RG_LENGTH(scales))];
    const double shift = scale * ((double)roll_below(dice, 9) - 4);
    if (recipe->distribution == RANDGRID_UNIFORM) {
        recipe->low = shift;
        recipe->high = shift + scale;
    } else if (recipe->distribution == RANDGRID_EXPONENTIAL) {
        recipe->mean = recipe->sequence_version == 1 || scale > 1e-30 ? scale : 1e-30;
    } else if (recipe->distribution == RANDGRID_NORMAL) {
        recipe->mean = shift;
        recipe->stddev = scale;
    } else {
        rg_recipe_take_examples(recipe, true);
    }
}

static void roll_mrg(seeded_dice *dice, randgrid_recipe *recipe) {
    recipe->seed = any_size(dice, 63) - 1;
    recipe->offset = roll_below(dice, 4) ? any_size(dice, 63) - 1 : UINT64_MAX;
    recipe->first_substream = any_size(dice, 50) - 1;
    if (recipe->nb * recipe->nt <= UINT64_C(1) << 50)
        recipe->spacing = (uint32_t)roll_below(dice, 2);
    if (roll_below(dice, 2))
        for (int k = 0; k < 6; k++)
            recipe->state[k] = 1 + (uint32_t)roll_below(dice, RG_MRG_M2 - 1);
}

// Often just short of a carry in the counter's words.
static void roll_philox(seeded_dice *dice, randgrid_recipe *recipe) {
    const uint64_t near = roll_below(dice, 3000);
    const uint64_t offsets[] = {0, 0, 4 * near, roll(dice), (UINT64_C(1) << 34) - near, ~near};
    const uint64_t last = UINT64_MAX - (recipe->nb * recipe->nt - 1);
    const uint64_t substreams[] = {0, roll(dice) % last, UINT32_MAX - near, last};
    recipe->seed = roll(dice);
    recipe->offset = offsets[roll_below(dice, RG_LENGTH(offsets))];
    recipe->first_substream = substreams[roll_below(dice, RG_LENGTH(substreams))];
    recipe->spacing = (uint32_t)roll_below(dice, 2);
}

void fit_sobol(randgrid_recipe *recipe) {
    const uint64_t points = UINT64_C(1) << 32;
    recipe->np = 1 + (recipe->np - 1) % RG_SOBOL_DIMENSIONS;
    recipe->nb = rg_min_u64(rg_max_u64(2, recipe->nb), points / recipe->nt);
    recipe->first_dimension =
        (uint32_t)rg_min_u64(recipe->first_dimension, RG_SOBOL_DIMENSIONS - recipe->np);
    recipe->offset = rg_min_u64(recipe->offset, points - recipe->nb * recipe->nt);
}

// Often up to the last dimension or the last point.
static void roll_sobol(seeded_dice *dice, randgrid_recipe *recipe) {
    recipe->scramble = (uint32_t)rg_min_u64(roll_below(dice, 4), RANDGRID_SHUFFLED);
    recipe->seed = recipe->scramble == RANDGRID_UNSCRAMBLED ? 0 : roll(dice);
    recipe->first_dimension = (uint32_t)any_size(dice, 16) - 1;
    recipe->offset = any_size(dice, 34) - 1;
    if (roll_below(dice, 8)) // a table of many dimensions is slow to make
        recipe->np = 1 + (recipe->np - 1) % 1024;
    fit_sobol(recipe);
}

randgrid_recipe random_recipe(seeded_dice *dice, randgrid_generator generator, bool vast) {
    randgrid_recipe recipe;
    // The later distributions share their code, so together they get no more turns than the first.
    const bool is_later = roll_below(dice, 2);
    while (!kind_of_recipe(generator +
                               RG_GENERATOR_COUNT * roll_below(dice, KINDS / RG_GENERATOR_COUNT),
                           &recipe) ||
           (recipe.distribution > RANDGRID_BITS) != is_later)
        continue;
    roll_shape(dice, &recipe, vast);
    if (roll_below(dice, 2))
        roll_parameters(dice, &recipe);
    if (generator == RANDGRID_MRG32K3A) {
        roll_mrg(dice, &recipe);
    } else if (generator == RANDGRID_PHILOX) {
        roll_philox(dice, &recipe);
    } else if (generator == RANDGRID_SOBOL) {
        roll_sobol(dice, &recipe);
    } else {
        recipe.seed = (uint32_t)roll(dice);
        recipe.offset = vast ? roll(dice) : any_size(dice, 12) - 1;
    }
    recipe.no_stream = !rg_takes_stream(&recipe) || roll_below(dice, 2);
    if (rg_field_applies(rg_field_named("epoch"), &recipe) && rg_takes_stream(&recipe) &&
        roll_below(dice, 3) == 0)
        recipe.epoch = any_size(dice, 63) - 1;
    if (rg_field_applies(rg_field_named("sets"), &recipe)) {
        // Jumping in a new set is slow, so vast recipes keep to a few.
        recipe.first_set = vast ? 125 : (uint32_t)roll_below(dice, RG_MTGP_SETS);
        recipe.sets = (uint32_t)roll_below(dice, rg_mtgp_max_sets(&recipe) + 1);
    }
    assert_ok(rg_recipe_resolve(&recipe, &recipe));
    return recipe;
}

// Of points on a circle, so that every pair differs, and mixed with the identity.
static randgrid_numbers roll_matrix(seeded_dice *dice, size_t factors) {
    static double matrix[RG_MAX_FACTORS * RG_MAX_FACTORS];
    const double weight = (double)roll_below(dice, 10) / 10;
    for (size_t k = 0; k < factors * factors; k++) {
        const size_t row = k / factors;
        matrix[k] = k % factors == row ? 1 : weight * cos((double)(k % factors) - (double)row);
    }
    matrix[0] = roll_below(dice, 3) || factors == 1 ? 1 : weight;
    return (randgrid_numbers){matrix, matrix[0] == 1 ? factors * factors : 1};
}

// Some steps are a million times as long as others.
static randgrid_numbers roll_times(seeded_dice *dice, size_t steps) {
    static double times[RG_MAX_BRIDGED_STEPS];
    for (size_t k = 0; k < steps; k++)
        times[k] = (k ? times[k - 1] : 0) + pow(10, -(double)roll_below(dice, 7));
    return (randgrid_numbers){times, steps};
}

randgrid_recipe random_paths(seeded_dice *dice) {
    static const uint64_t default_factors[] = {1, 1, 1, 1, 2, 3, 5, 8, 9, 16, 17, 47, 65, 256};
    static const uint32_t generators[] = {RANDGRID_PHILOX, RANDGRID_SOBOL, RANDGRID_MRG32K3A};
    const uint32_t generator = generators[roll_below(dice, 5) / 2];
    randgrid_recipe recipe = rg_recipe_default(generator, RANDGRID_NORMAL);
    recipe.resolution = 32;
    recipe.type = roll_below(dice, 2) ? RANDGRID_FLOAT32 : RANDGRID_FLOAT64;
    recipe.seed = roll(dice) >> 1;
    recipe.offset = roll_below(dice, 5);
    recipe.factors = (uint32_t)default_factors[roll_below(dice, RG_LENGTH(default_factors))];
    if (roll_below(dice, 50) == 0)
        recipe.factors = roll_below(dice, 2) ? 500 : RG_MAX_FACTORS;
    const uint64_t longest = generator == RANDGRID_SOBOL ? RG_SOBOL_DIMENSIONS : 1 << 17;
    const uint64_t steps = any_size(dice, roll_below(dice, 4) ? 9 : 16);
    recipe.np = rg_min_u64(steps, longest / recipe.factors) * recipe.factors;
    recipe.nt = roll_below(dice, 3) ? 1 : any_size(dice, 6);
    recipe.nb = 1 + any_size(dice, 20);
    recipe.bridge = generator != RANDGRID_MRG32K3A && roll_below(dice, 4);
    if (!recipe.bridge || roll_below(dice, 2))
        recipe.correlation = roll_matrix(dice, recipe.factors);
    if (recipe.bridge && roll_below(dice, 3) == 0)
        recipe.times = roll_times(dice, recipe.np / recipe.factors);
    if (generator != RANDGRID_SOBOL && recipe.type == RANDGRID_FLOAT64 && !roll_below(dice, 4))
        recipe.resolution = 53;
    if (roll_below(dice, 3) == 0) {
        recipe.mean = -0.25;
        recipe.stddev = 0.3;
    }
    assert_ok(rg_recipe_resolve(&recipe, &recipe));
    return recipe;
}

rg_run random_slice(seeded_dice *dice, const randgrid_recipe *recipe, uint64_t longest) {
    const uint64_t total = value_count(recipe);
    const uint64_t count =
        rg_min_u64(total, roll_below(dice, 4) ? 1 + roll_below(dice, longest) : any_size(dice, 6));
    const uint64_t anywhere = roll_below(dice, total);
    const uint64_t sets = rg_max_u64(1, recipe->sets);
    const uint64_t landmarks[] = {0,
                                  total + count,
                                  anywhere,
                                  anywhere - anywhere % (recipe->nt * recipe->np),
                                  UINT64_C(1) << 32,
                                  rg_even_part(recipe->nb, anywhere % sets, sets).first *
                                      recipe->nt * recipe->np};
    const uint64_t landmark = landmarks[roll_below(dice, RG_LENGTH(landmarks))];
    const uint64_t first = landmark - rg_min_u64(landmark, roll_below(dice, count));
    return (rg_run){rg_min_u64(first, total - count), count};
}

void fail_at(const randgrid_recipe *recipe, rg_run slice, uint64_t index) {
    RG_EACH_FIELD (field) {
        char text[RG_FIELD_TEXT_BYTES];
        rg_field_text(field, recipe, text);
        if (rg_field_is_recorded(field, recipe))
            print_error("--%s %s ", field->option, text);
    }
    fail_msg("--first %" PRIu64 " --limit %" PRIu64 ": value %" PRIu64 " is wrong", slice.first,
             slice.count, index);
}

void assert_same_values(const randgrid_recipe *recipe, rg_run slice, const void *found,
                        const void *wanted) {
    const size_t bytes = value_bytes(recipe);
    if (memcmp(found, wanted, slice.count * bytes) == 0)
        return;
    for (size_t k = 0; k < slice.count; k++)
        if (memcmp((const char *)found + k * bytes, (const char *)wanted + k * bytes, bytes) != 0)
            fail_at(recipe, slice, slice.first + k);
}

void transform_draws(const rg_kernels *kernels, const rg_mapping *mapping, const uint32_t *first,
                     const uint32_t *second, size_t count, void *values) {
    const size_t words = RG_DRAWS_PER_VALUE(mapping->transform.precision);
    const rg_draw_range *range = &mapping->transform.range;
    uint32_t *uniforms = calloc((count + RG_GROUP) * words, sizeof *uniforms);
    assert_non_null(uniforms);
    for (size_t k = 0; k < count * words; k++)
        uniforms[k] = (k % words ? second : first)[k / words];
    if (words == 2 && range->mirror == UINT32_MAX)
        kernels->pair_up(uniforms, count);
    // MRG32k3a's kernel forms its own fractions, and cannot be given draws.
    for (size_t k = 0; words == 2 && range->mirror != UINT32_MAX && k < count; k++) {
        const double u = rg_pair_fraction(range, first[k], second[k]);
        memcpy(uniforms + 2 * k, &u, sizeof u);
    }
    kernels->transform(mapping, uniforms, count, values);
    free(uniforms);
}
