// Random recipes and slices against the plain reference, on every instruction set.
#include <math.h>

#include "cpu/cursor.h"
#include "maths/search.h"
#include "recipe/resolve.h"
#include "support/cases.h"
#include "support/reference.h"
#include "support/testing.h"
#include "support/truth.h"

enum { LONGEST = 150000 };
static double found[LONGEST + 1], wanted[LONGEST];
static uint32_t draws[LONGEST][2];

static double value_at(const randgrid_recipe *recipe, const void *values, size_t k) {
    if (recipe->type == RANDGRID_FLOAT64)
        return ((const double *)values)[k];
    return recipe->type == RANDGRID_FLOAT32 ? (double)((const float *)values)[k]
                                            : ((const uint32_t *)values)[k];
}

static bool is_right_standard(const randgrid_recipe *recipe, const uint32_t pair[2], double x) {
    const bool single = recipe->type == RANDGRID_FLOAT32;
    if (recipe->distribution == RANDGRID_BITS)
        return x == pair[0];
    if (recipe->distribution == RANDGRID_UNIFORM)
        return x ==
               (single ? contract_fractionf(recipe, pair[0]) : contract_fraction(recipe, pair));
    const fraction u = true_fraction(recipe, pair);
    return error_of(recipe, u, x, true_value(recipe->distribution, u, x)) <= error_limit(recipe);
}

static double scaled(const randgrid_recipe *recipe, double x) {
    if (recipe->distribution == RANDGRID_UNIFORM)
        return fmin(
            fmax(fma(recipe->high - recipe->low, x, recipe->low), nextafter(recipe->low, INFINITY)),
            nextafter(recipe->high, -INFINITY));
    return recipe->distribution == RANDGRID_EXPONENTIAL ? recipe->mean * x
                                                        : fma(recipe->stddev, x, recipe->mean);
}

static float scaledf(const randgrid_recipe *recipe, float x) {
    const float low = (float)recipe->low;
    const float high = (float)recipe->high;
    if (recipe->distribution == RANDGRID_UNIFORM)
        return fminf(fmaxf(fmaf(high - low, x, low), nextafterf(low, INFINITY)),
                     nextafterf(high, -INFINITY));
    return recipe->distribution == RANDGRID_EXPONENTIAL
               ? (float)recipe->mean * x
               : fmaf((float)recipe->stddev, x, (float)recipe->mean);
}

// Their values are checked elsewhere, from given draws.
static void assert_maps_reference_draws(const randgrid_recipe *recipe, rg_run slice) {
    const rg_plan plan = plan_of(recipe);
    reference_draws(recipe, slice, draws);
    for (size_t k = 0; k < slice.count; k++) {
        transform_draws(rg_kernels_available(0), &plan.mapping, draws[k], draws[k] + 1, 1,
                        (char *)wanted + k * value_bytes(recipe));
    }
    assert_ok(randgrid_fill(recipe, slice.first, slice.count, (void *)found));
    assert_same_values(recipe, slice, found, wanted);
}

static void assert_matches_reference(const randgrid_recipe *recipe, rg_run slice) {
    if (recipe->distribution > RANDGRID_BITS) {
        assert_maps_reference_draws(recipe, slice);
        return;
    }
    const randgrid_recipe defaults = rg_recipe_default(recipe->generator, recipe->distribution);
    randgrid_recipe standard = *recipe;
    standard.low = defaults.low;
    standard.high = defaults.high;
    standard.mean = defaults.mean;
    standard.stddev = defaults.stddev;
    reference_draws(recipe, slice, draws);
    assert_ok(randgrid_fill(&standard, slice.first, slice.count, (void *)wanted));
    assert_ok(randgrid_fill(recipe, slice.first, slice.count, (void *)found));
    for (size_t k = 0; k < slice.count; k++) {
        const double x = value_at(recipe, wanted, k);
        const double y =
            recipe->type == RANDGRID_FLOAT32 ? scaledf(recipe, (float)x) : scaled(recipe, x);
        if (!is_right_standard(recipe, draws[k], x) || value_at(recipe, found, k) != y)
            fail_at(recipe, slice, slice.first + k);
    }
}

TEST(mrg32k3a_matches_the_reference) {
    seeded_dice dice = {1};
    for (int round = 0; round < ROUNDS(300); round++) {
        const randgrid_recipe recipe = random_recipe(&dice, RANDGRID_MRG32K3A, round % 2);
        assert_matches_reference(&recipe, random_slice(&dice, &recipe, 4000));
    }
}

TEST(philox_matches_the_reference) {
    seeded_dice dice = {6};
    for (int round = 0; round < ROUNDS(600); round++) {
        const randgrid_recipe recipe = random_recipe(&dice, RANDGRID_PHILOX, round % 2);
        assert_matches_reference(&recipe, random_slice(&dice, &recipe, 4000));
    }
}

// The vector kernels keep the high words of Philox's counter the same in every lane, and write
// words and standard uniforms straight to the caller's array.
TEST(philox_rows_whose_counters_carry_match_the_reference_and_do_not_spill) {
    static const uint64_t lengths[] = {3, 64, 250, 1500};
    for (uint32_t round = 0; round < 32; round++) {
        randgrid_recipe recipe =
            rg_recipe_default(RANDGRID_PHILOX, round & 4 ? RANDGRID_UNIFORM : RANDGRID_BITS);
        recipe.resolution = round & 4 ? 53 : 32;
        recipe.nb = 4000;
        recipe.np = lengths[round % 4];
        recipe.first_substream = round & 8 ? UINT32_MAX - 1 : 0;
        recipe.offset = round & 16 ? (UINT64_C(1) << 34) - 20 : 0;
        assert_ok(rg_recipe_resolve(&recipe, &recipe));
        const rg_run slice = {0, 3000 / recipe.np * recipe.np};
        memset(found, 0x77, (slice.count + 1) * sizeof *found);
        assert_matches_reference(&recipe, slice);
        assert_memory_equal((char *)found + slice.count * value_bytes(&recipe), "wwww", 4);
    }
}

// At resolution 53 the CPU's search is given only the fraction, and works out the first draw from
// it.
TEST(pairs_of_draws_next_to_a_threshold_give_the_first_threshold_above) {
    for (uint32_t round = 0; round < 4; round++) {
        const uint32_t lowest = round % 2, highest = lowest ? RG_MRG_M1 : UINT32_MAX;
        randgrid_recipe recipe =
            rg_recipe_default(lowest ? RANDGRID_MRG32K3A : RANDGRID_PHILOX, RANDGRID_BINOMIAL);
        // With 12 trials at even odds, every threshold is on a border of the guide's entries.
        recipe.trials = round < 2 ? 12 : 1000;
        recipe.probability = round < 2 ? 0.5 : 0.3;
        recipe.type = RANDGRID_INT64;
        RG_PLAN(plan);
        assert_ok(rg_plan_make(&recipe, &plan));
        const rg_draw_range *range = &plan.mapping.transform.range;
        const double *thresholds = rg_thresholds(&plan.mapping.table);
        for (size_t step = 0; thresholds[step] < 1; step++)
            for (int64_t k = 0; k < 14; k++) {
                const int64_t near = (int64_t)(thresholds[step] / range->pair_unit) + k / 2 - 3;
                const uint32_t first = (uint32_t)(near < lowest    ? lowest
                                                  : near > highest ? highest
                                                                   : near);
                const uint32_t second = k % 2 ? highest : lowest;
                int64_t answer = 0;
                while (thresholds[answer] < rg_pair_fraction(range, first, second))
                    answer++;
                int64_t value;
                transform_draws(rg_kernels_available(0), &plan.mapping, &first, &second, 1, &value);
                assert_int_equal(value, plan.mapping.table.least + answer);
            }
    }
}

TEST(sobol_matches_the_reference) {
    seeded_dice dice = {7};
    for (int round = 0; round < ROUNDS(300); round++) {
        const randgrid_recipe recipe = random_recipe(&dice, RANDGRID_SOBOL, round % 2);
        assert_matches_reference(&recipe, random_slice(&dice, &recipe, 4000));
    }
}

TEST(twisters_match_the_reference) {
    seeded_dice dice = {2};
    for (unsigned round = 0; round < ROUNDS(200); round++) {
        const randgrid_recipe recipe = random_recipe(&dice, 1 + round % 4, false);
        assert_matches_reference(&recipe, random_slice(&dice, &recipe, 12000));
    }
}

TEST(far_blocks_map_to_the_right_set_and_draw) {
    seeded_dice dice = {3};
    for (unsigned round = 0; round < 24; round++) {
        randgrid_recipe recipe = rg_recipe_default(RANDGRID_MTGP32_11213, RANDGRID_BITS);
        recipe.np = 1 + round % 3;
        recipe.nb = RG_MAX_VALUES / recipe.np - roll_below(&dice, 1000); // nb * sets passes 2^64
        recipe.sets = 65 + (uint32_t)roll_below(&dice, 64);
        const uint64_t set = 1 + roll_below(&dice, recipe.sets - 1);
        const uint64_t border = (uint64_t)((rg_u128)recipe.nb * set / recipe.sets) * recipe.np;
        const rg_run slice = {border - 2, 3 + recipe.np};
        assert_ok(randgrid_fill(&recipe, slice.first, slice.count, (void *)found));
        for (size_t k = 0; k < slice.count; k++) {
            randgrid_recipe one = rg_recipe_default(recipe.generator, RANDGRID_BITS);
            reference_twister_place(&recipe, slice.first + k, &one.first_set, &one.offset);
            assert_ok(randgrid_fill(&one, 0, 1, (uint32_t *)wanted + k));
        }
        assert_same_values(&recipe, slice, found, wanted);
    }
}

static void fill_in_random_pieces(seeded_dice *dice, const randgrid_recipe *recipe,
                                  const rg_kernels *kernels, rg_run slice, bool backwards) {
    const rg_plan plan = plan_of(recipe);
    rg_cursor cursor = rg_cursor_of(&plan, kernels);
    for (uint64_t done = 0; done < slice.count;) {
        const uint64_t count =
            1 + roll_below(dice, rg_min_u64(slice.count - done, slice.count / 2 + 1));
        const uint64_t start = backwards ? slice.count - done - count : done;
        assert_ok(rg_cursor_fill(&cursor, (rg_run){slice.first + start, count},
                                 (char *)found + start * value_bytes(recipe)));
        done += count;
    }
    rg_cursor_close(&cursor);
}

TEST(any_split_on_any_instruction_set_equals_the_whole) {
    seeded_dice dice = {4};
    for (unsigned round = 0; round < ROUNDS(600); round++) {
        const randgrid_generator generator =
            round % 3 ? round / 3 % RG_GENERATOR_COUNT : round / 6 % 2 * RANDGRID_PHILOX;
        const bool is_slow = rg_generators[generator]->has_slow_jumps;
        const bool vast = round % (is_slow ? 23 : 2) == 0;
        const randgrid_recipe recipe = random_recipe(&dice, generator, vast);
        const rg_run slice = random_slice(&dice, &recipe, LONGEST);
        const size_t bytes = slice.count * value_bytes(&recipe);
        assert_ok(randgrid_fill(&recipe, slice.first, slice.count, (void *)wanted));
        for (size_t isa = 0; rg_kernels_available(isa); isa++) {
            memset(found, 0x77, bytes + 4);
            fill_in_random_pieces(&dice, &recipe, rg_kernels_available(isa), slice, round % 5 == 1);
            assert_same_values(&recipe, slice, found, wanted);
            assert_memory_equal((char *)found + bytes, "wwww", 4);
        }
        // A long fill moves its generators on by itself, so its end needs the reference too.
        const rg_run end = {rg_run_end(slice) - 1, 1};
        if (!is_slow || !vast) {
            memcpy(&wanted[LONGEST - 1], (char *)found + bytes - value_bytes(&recipe), 8);
            assert_matches_reference(&recipe, end);
            assert_same_values(&recipe, end, found, &wanted[LONGEST - 1]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mrg32k3a_matches_the_reference),
        cmocka_unit_test(philox_matches_the_reference),
        cmocka_unit_test(philox_rows_whose_counters_carry_match_the_reference_and_do_not_spill),
        cmocka_unit_test(pairs_of_draws_next_to_a_threshold_give_the_first_threshold_above),
        cmocka_unit_test(sobol_matches_the_reference),
        cmocka_unit_test(twisters_match_the_reference),
        cmocka_unit_test(far_blocks_map_to_the_right_set_and_draw),
        cmocka_unit_test(any_split_on_any_instruction_set_equals_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
