// Values by id, from <randgrid/draw.h> and from randgrid_fill_paths(), against the datasets'.
#include <randgrid/draw.h>

#include "cpu/listed_paths.h"
#include "support/cases.h"
#include "support/testing.h"

enum { POINTS = 4001, SEED = 12345, REPLICATE = 7, EPOCH = 40000 };
static const uint64_t ID = 81723000000;

static randgrid_draws draws_of_id(void) {
    return randgrid_draws_of(randgrid_key_of(randgrid_stream_of(SEED, "kick", REPLICATE), EPOCH),
                             ID);
}

static randgrid_recipe recipe_of(randgrid_distribution distribution, randgrid_type type) {
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, distribution);
    assert_ok(randgrid_recipe_set_shape(&recipe, 2, (uint64_t[]){ID + 1, POINTS}, NULL));
    assert_ok(randgrid_recipe_set_stream(&recipe, "kick"));
    recipe.type = type;
    recipe.seed = SEED;
    recipe.replicate = REPLICATE;
    recipe.epoch = EPOCH;
    recipe.sequence_version = distribution == RANDGRID_INTEGER ? 2 : 1;
    return recipe;
}

#define ASSERT_PATH(element, recipe, draw)                                                         \
    do {                                                                                           \
        element found[POINTS], wanted[POINTS];                                                     \
        const randgrid_recipe whole = recipe;                                                      \
        randgrid_draws draws = draws_of_id();                                                      \
        for (size_t k = 0; k < POINTS; k++)                                                        \
            found[k] = draw;                                                                       \
        assert_ok(randgrid_fill(&whole, POINTS *ID, POINTS, wanted));                              \
        assert_memory_equal(found, wanted, sizeof found);                                          \
    } while (0)

TEST(the_draws_of_an_id_are_that_path_of_the_dataset) {
    ASSERT_PATH(uint32_t, recipe_of(RANDGRID_BITS, RANDGRID_UINT32), randgrid_draw_bits(&draws));
    ASSERT_PATH(double, recipe_of(RANDGRID_UNIFORM, RANDGRID_FLOAT64),
                randgrid_draw_uniform(&draws));
    ASSERT_PATH(double, recipe_of(RANDGRID_NORMAL, RANDGRID_FLOAT64), randgrid_draw_normal(&draws));
    ASSERT_PATH(double, recipe_of(RANDGRID_EXPONENTIAL, RANDGRID_FLOAT64),
                randgrid_draw_exponential(&draws));
    ASSERT_PATH(float, recipe_of(RANDGRID_UNIFORM, RANDGRID_FLOAT32),
                randgrid_draw_uniformf(&draws));
    ASSERT_PATH(float, recipe_of(RANDGRID_NORMAL, RANDGRID_FLOAT32), randgrid_draw_normalf(&draws));
    ASSERT_PATH(float, recipe_of(RANDGRID_EXPONENTIAL, RANDGRID_FLOAT32),
                randgrid_draw_exponentialf(&draws));
    randgrid_recipe dice = recipe_of(RANDGRID_INTEGER, RANDGRID_INT64);
    dice.min = -5;
    dice.max = ((int64_t)1 << 37) - 6;
    ASSERT_PATH(int64_t, dice, randgrid_draw_integer(&draws, dice.min, dice.max));
}

static double uniform_after_one_draw(randgrid_draws *draws) {
    if (draws->next_block == 0)
        (void)randgrid_draw_bits(draws);
    return randgrid_draw_uniform(draws);
}

TEST(a_pair_of_draws_may_lie_in_two_blocks) {
    randgrid_recipe shifted = recipe_of(RANDGRID_UNIFORM, RANDGRID_FLOAT64);
    shifted.offset = 1;
    shifted.resolution = 53;
    ASSERT_PATH(double, shifted, uniform_after_one_draw(&draws));
}

TEST(a_value_with_parameters_takes_one_uniform_even_if_they_are_bad) {
    randgrid_draws draws = draws_of_id();
    randgrid_draws twin = draws;
    assert_true(randgrid_draw_poisson(&draws, 1e6) ==
                randgrid_quantile_poisson(randgrid_draw_uniform(&twin), 1e6));
    assert_true(randgrid_draw_binomial(&draws, 99999, 0.3) ==
                randgrid_quantile_binomial(randgrid_draw_uniform(&twin), 99999, 0.3));
    assert_true(randgrid_draw_gamma(&draws, 2) ==
                randgrid_quantile_gamma(randgrid_draw_uniform(&twin), 2));
    assert_true(randgrid_draw_beta(&draws, 2, 3) ==
                randgrid_quantile_beta(randgrid_draw_uniform(&twin), 2, 3));
    assert_true(randgrid_draw_poisson(&draws, -1) == INT64_MIN);
    assert_true(randgrid_draw_integer(&draws, 1, 0) == INT64_MIN);
    assert_true(randgrid_draw_integer(&draws, 0, (int64_t)1 << 37) == INT64_MIN);
    assert_true(randgrid_draw_integer(&draws, INT64_MIN, INT64_MAX) == INT64_MIN);
    for (int k = 0; k < 8; k++)
        (void)randgrid_draw_bits(&twin);
    assert_int_equal(randgrid_draw_bits(&draws), randgrid_draw_bits(&twin));
}

TEST(a_long_name_is_hashed_whole) {
    char name[300] = {0};
    memset(name, 'a', sizeof name - 1);
    randgrid_draws first = randgrid_draws_of(randgrid_key_of(randgrid_stream_of(1, name, 0), 0), 0);
    name[sizeof name - 2] = 'b';
    randgrid_draws second =
        randgrid_draws_of(randgrid_key_of(randgrid_stream_of(1, name, 0), 0), 0);
    assert_int_not_equal(randgrid_draw_bits(&first), randgrid_draw_bits(&second));
}

enum { MOST_IDS = 150, MOST_POINTS = 900 };

static void assert_listed_paths(seeded_dice *dice, const randgrid_recipe *recipe, size_t most_ids) {
    static uint64_t found[MOST_IDS * MOST_POINTS + 1], wanted[MOST_IDS * MOST_POINTS + 1];
    uint64_t ids[MOST_IDS];
    const size_t rows = 1 + roll_below(dice, most_ids);
    const size_t points =
        1 + roll_below(dice, rg_min_u64(recipe->np, roll_below(dice, 4) ? 9 : MOST_POINTS));
    const uint64_t first_point = roll_below(dice, recipe->np - points + 1);
    randgrid_cursor *cursor;
    assert_ok(randgrid_cursor_open(recipe, &cursor));
    memset(wanted, 0, sizeof wanted);
    for (size_t row = 0; row < rows; row++) {
        ids[row] = roll_below(dice, recipe->nb * recipe->nt);
        const uint64_t first =
            (ids[row] / recipe->nt * recipe->np + first_point) * recipe->nt + ids[row] % recipe->nt;
        char *to = (char *)wanted + row * points * value_bytes(recipe);
        for (size_t k = 0; k < (recipe->nt == 1 ? 1 : points); k++)
            assert_ok(randgrid_cursor_fill(cursor, first + k * recipe->nt,
                                           recipe->nt == 1 ? points : 1,
                                           to + k * value_bytes(recipe)));
    }
    randgrid_cursor_close(cursor);
    memset(found, 0, sizeof found);
    assert_ok(randgrid_fill_paths(recipe, ids, rows, first_point, points, (void *)found));
    assert_memory_equal(found, wanted, sizeof found);

    rg_plan plan = plan_of(recipe);
    for (size_t rank = 1; rg_kernels_available(rank); rank++) {
        rg_cursor other = rg_cursor_of(&plan, rg_kernels_available(rank));
        memset(found, 0, sizeof found);
        const rg_path_list list = {ids, rows, {first_point, points}};
        assert_ok(rg_cursor_fill_listed(&other, &list, (char *)found));
        assert_memory_equal(found, wanted, sizeof found);
        rg_cursor_close(&other);
    }
    rg_plan_release(&plan);
}

TEST(listed_paths_are_the_datasets) {
    seeded_dice dice = {4};
    for (int round = 0; round < ROUNDS(160); round++) {
        const bool is_philox = round % 2 == 0;
        const randgrid_recipe recipe = random_recipe(
            &dice,
            is_philox ? RANDGRID_PHILOX : (randgrid_generator)(round / 2 % RG_GENERATOR_COUNT),
            is_philox && round % 4 == 0);
        assert_listed_paths(&dice, &recipe, is_philox ? MOST_IDS : 3);
    }
    for (int round = 0; round < ROUNDS(20); round++) {
        const randgrid_recipe recipe = random_paths(&dice);
        assert_listed_paths(&dice, &recipe, 5);
    }
}

TEST(a_bad_list_is_refused_before_anything_is_written) {
    const randgrid_recipe recipe = recipe_of(RANDGRID_NORMAL, RANDGRID_FLOAT64);
    const uint64_t ids[] = {ID, ID + 1};
    double values[2] = {0};
    float singles[2];
    assert_refused(randgrid_fill_paths(&recipe, ids, 2, 0, 1, values), RANDGRID_BAD_ARGUMENT,
                   "ids[1] is 81723000001");
    assert_refused(randgrid_fill_paths(&recipe, ids, 1, POINTS - 1, 2, values),
                   RANDGRID_BAD_ARGUMENT, "go past");
    assert_refused(randgrid_fill_paths(&recipe, NULL, 1, 0, 1, values), RANDGRID_BAD_ARGUMENT,
                   "NULL");
    assert_refused(randgrid_fill_paths(&recipe, ids, 1, 0, 1, singles), RANDGRID_BAD_ARGUMENT,
                   "float32");
    assert_ok(randgrid_fill_paths(&recipe, NULL, 0, 0, 1, values));
    assert_ok(randgrid_fill_paths(&recipe, ids, 1, 0, 0, values));
    assert_true(values[0] == 0 && values[1] == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_draws_of_an_id_are_that_path_of_the_dataset),
        cmocka_unit_test(a_pair_of_draws_may_lie_in_two_blocks),
        cmocka_unit_test(a_value_with_parameters_takes_one_uniform_even_if_they_are_bad),
        cmocka_unit_test(a_long_name_is_hashed_whole),
        cmocka_unit_test(listed_paths_are_the_datasets),
        cmocka_unit_test(a_bad_list_is_refused_before_anything_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
