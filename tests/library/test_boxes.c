// Shapes and box fills on the CPU.
#include "cpu/kernels.h"
#include "support/boxes.h"
#include "support/testing.h"

TEST(a_box_has_the_values_of_ordinary_fills_and_leaves_the_rest) {
    seeded_dice dice = {13};
    for (size_t isa = 0; rg_kernels_available(isa); isa++)
        for (uint32_t round = 0; round < ROUNDS(60) * RG_GENERATOR_COUNT; round++) {
            const uint32_t generator = round % RG_GENERATOR_COUNT;
            if (rg_generators[generator]->has_slow_jumps && round > ROUNDS(4) * RG_GENERATOR_COUNT)
                continue;
            const box_case given = random_box(&dice, generator, round % 7 ? 3000 : 40000);
            char *array = memset(malloc(given.array_bytes), GHOST_BYTE, given.array_bytes);
            setenv("RANDGRID_ISA", rg_kernels_available(isa)->name, 1);
            assert_ok(randgrid_fill_box(&given.recipe, &given.box, array));
            unsetenv("RANDGRID_ISA");
            assert_box_is_right(&given, array);
            free(array);
        }
}

TEST(a_box_of_bridged_or_correlated_paths_has_the_values_of_ordinary_fills) {
    seeded_dice dice = {14};
    for (uint32_t round = 0; round < ROUNDS(250); round++) {
        const box_case given = random_box_of_paths(&dice, 1500);
        char *array = memset(malloc(given.array_bytes), GHOST_BYTE, given.array_bytes);
        assert_ok(randgrid_fill_box(&given.recipe, &given.box, array));
        assert_box_is_right(&given, array);
        free(array);
    }
}

static void assert_steps_are_right(randgrid_recipe recipe, uint64_t paths, uint64_t steps,
                                   uint64_t factors, rg_run wanted) {
    assert_ok(randgrid_recipe_set_shape(&recipe, 3, (uint64_t[]){1 << 20, steps, factors},
                                        (const char *[3]){"path"}));
    const box_case given = {recipe,
                            {3, {77, wanted.first, 0}, {paths, wanted.count, factors}, {0}, {0}},
                            paths * wanted.count * factors * value_bytes(&recipe)};
    char *array = malloc(given.array_bytes);
    char *other = malloc(given.array_bytes);
    assert_ok(randgrid_fill_box(&recipe, &given.box, array));
    assert_box_is_right(&given, array);
    for (size_t isa = 1; rg_kernels_available(isa); isa++) {
        setenv("RANDGRID_ISA", rg_kernels_available(isa)->name, 1);
        assert_ok(randgrid_fill_box(&recipe, &given.box, other));
        unsetenv("RANDGRID_ISA");
        assert_memory_equal(array, other, given.array_bytes);
    }
    free(array);
    free(other);
}

// These boxes are drawn with a path in each lane. They are tall enough to take several batches.
TEST(a_few_steps_of_many_paths_have_the_values_of_ordinary_fills) {
    static const uint32_t generators[] = {RANDGRID_PHILOX, RANDGRID_SOBOL, RANDGRID_MRG32K3A};
    for (uint32_t round = 0; round < 4 * RG_LENGTH(generators); round++) {
        randgrid_recipe recipe = rg_recipe_default(generators[round / 4], RANDGRID_NORMAL);
        recipe.type = round % 2 ? RANDGRID_FLOAT32 : RANDGRID_FLOAT64;
        recipe.resolution = round % 2 || recipe.generator == RANDGRID_SOBOL ? 32 : 53;
        recipe.offset = round % 4;
        // Philox's substreams carry into their high word within the box.
        recipe.first_substream = recipe.generator == RANDGRID_SOBOL ? 0 : UINT32_MAX - 1200;
        assert_steps_are_right(recipe, 1100 + round, 64, 1, (rg_run){37 + round / 2, 1});
        assert_steps_are_right(recipe, 300, 64, 1, (rg_run){5, 3});
        if (recipe.generator == RANDGRID_MRG32K3A)
            continue;
        recipe.bridge = true;
        assert_steps_are_right(recipe, 2500, round % 2 ? 64 : 11, 1, (rg_run){10 - round, 1});
        assert_steps_are_right(recipe, 150, 252, 2, (rg_run){125 - round % 2, 1 + round % 3});
    }
}

static randgrid_recipe field(void) {
    randgrid_recipe recipe = rg_recipe_default(RANDGRID_MRG32K3A, RANDGRID_UNIFORM);
    assert_ok(
        randgrid_recipe_set_shape(&recipe, 2, (uint64_t[]){4, 6}, (const char *[]){"y", NULL}));
    return recipe;
}

TEST(a_bad_box_is_refused_and_an_empty_one_does_nothing) {
    const randgrid_recipe recipe = field();
    const struct {
        randgrid_box box;
        const char *words;
    } bad[] = {
        {{.axes = 3, .count = {1, 1, 1}}, "has 3 axes"},
        {{.axes = 2, .start = {0, 5}, .count = {1, 2}}, "dataset's 6"},
        {{.axes = 2, .start = {2, 0}, .count = {UINT64_MAX, 1}}, "dataset's 4"},
        {{.axes = 2, .count = {2, 2}, .array_shape = {3, 3}, .array_start = {0, 2}}, "array's 3"},
        {{.axes = 2, .count = {2, 2}, .array_start = {1, 0}}, "array's 2"},
        {{.axes = 2, .count = {2, 2}, .array_shape = {UINT64_MAX, 2}}, "2^60"},
    };
    double array[4];
    for (size_t k = 0; k < RG_LENGTH(bad); k++)
        assert_refused(randgrid_fill_box(&recipe, &bad[k].box, array), RANDGRID_BAD_ARGUMENT,
                       bad[k].words);
    const randgrid_box good = {.axes = 2, .count = {2, 2}};
    assert_refused(randgrid_fill_box(&recipe, NULL, array), RANDGRID_BAD_ARGUMENT, "NULL");
    assert_refused(randgrid_fill_box(&recipe, &good, NULL), RANDGRID_BAD_ARGUMENT, "NULL");
    assert_refused(randgrid_fill_box_as(&recipe, RANDGRID_FLOAT64, &good, array, 3),
                   RANDGRID_BAD_ARGUMENT, "has 3 values");
    assert_ok(randgrid_fill_box_as(&recipe, RANDGRID_FLOAT64, &good, array, 4));
    const randgrid_box empty = {.axes = 2, .count = {0, 3}};
    assert_ok(randgrid_fill_box(&recipe, &empty, NULL));
}

// The same few points of many paths take a way of their own, which random boxes seldom reach.
TEST(a_column_of_points_has_the_values_of_ordinary_fills) {
    enum { PATHS = 2100, STEPS = 23 };
    static double all[PATHS][STEPS], found[PATHS * 18];
    static const uint64_t lengths[] = {1, 2, 3, 16, 17}, path_counts[] = {7, 129, 2090};
    for (unsigned kind = 0; kind < 8; kind++) {
        randgrid_recipe recipe;
        randgrid_recipe_init(&recipe, kind & 1 ? RANDGRID_PHILOX : RANDGRID_MRG32K3A,
                             RANDGRID_NORMAL);
        assert_ok(randgrid_recipe_set_shape(&recipe, 2, (uint64_t[]){PATHS, STEPS}, NULL));
        recipe.resolution = kind & 2 ? 32 : 53;
        recipe.spacing = kind & 4 ? RANDGRID_PACKED : RANDGRID_SUBSTREAM;
        recipe.offset = kind;
        recipe.first_substream = (UINT64_C(1) << 32) - 100; // Philox's counter carries.
        assert_ok(randgrid_fill(&recipe, 0, (uint64_t)PATHS * STEPS, all));
        for (size_t k = 0; k < RG_LENGTH(lengths) * RG_LENGTH(path_counts); k++) {
            const uint64_t length = lengths[k % RG_LENGTH(lengths)];
            const uint64_t paths = path_counts[k / RG_LENGTH(lengths)];
            const randgrid_box box = {.axes = 2, .start = {3, 5}, .count = {paths, length}};
            found[paths * length] = 0;
            assert_ok(randgrid_fill_box(&recipe, &box, found));
            for (uint64_t path = 0; path < paths; path++)
                assert_memory_equal(found + path * length, &all[3 + path][5],
                                    length * sizeof *found);
            assert_true(found[paths * length] == 0);
        }
    }
}

TEST(a_count_gives_one_axis_with_the_values_of_one_path) {
    randgrid_recipe counted, laid_out;
    randgrid_recipe_init(&counted, RANDGRID_PHILOX, RANDGRID_UNIFORM);
    laid_out = counted;
    counted.count = laid_out.np = 100;
    double wanted[10], found[10];
    const randgrid_box last_ten = {.axes = 1, .start = {90}, .count = {10}};
    assert_ok(randgrid_fill(&laid_out, 90, 10, wanted));
    assert_ok(randgrid_fill_box(&counted, &last_ten, found));
    assert_memory_equal(found, wanted, sizeof found);
    counted.nb = 2;
    assert_refused(randgrid_recipe_check(&counted), RANDGRID_BAD_RECIPE, "count does not agree");
    assert_ok(randgrid_recipe_set_shape(&counted, 2, (uint64_t[]){4, 5}, NULL));
    assert_ok(randgrid_recipe_check(&counted));
}

TEST(a_shape_sets_the_layout_and_must_go_on_agreeing_with_it) {
    randgrid_recipe recipe = field();
    assert_true(recipe.nb == 4 && recipe.nt == 1 && recipe.np == 6);
    assert_int_equal(recipe.spacing, RANDGRID_SUBSTREAM);
    assert_string_equal(recipe.shape[1].name, "axis_1");
    const randgrid_recipe before = recipe;
    assert_refused(randgrid_recipe_set_shape(&recipe, 2, (uint64_t[]){1, 0}, NULL),
                   RANDGRID_BAD_RECIPE, "length of 0");
    assert_refused(randgrid_recipe_set_shape(&recipe, 9, (uint64_t[9]){0}, NULL),
                   RANDGRID_BAD_RECIPE, "1 to 8");
    assert_refused(randgrid_recipe_set_stream(&recipe, ""), RANDGRID_BAD_RECIPE, "empty");
    assert_memory_equal(&recipe, &before, sizeof recipe);
    recipe.nb = 5;
    assert_refused(randgrid_recipe_check(&recipe), RANDGRID_BAD_RECIPE, "does not agree");
    recipe = before;
    memset(recipe.stream, 'a', sizeof recipe.stream);
    assert_refused(randgrid_recipe_check(&recipe), RANDGRID_BAD_RECIPE, "longer than 63");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_has_the_values_of_ordinary_fills_and_leaves_the_rest),
        cmocka_unit_test(a_box_of_bridged_or_correlated_paths_has_the_values_of_ordinary_fills),
        cmocka_unit_test(a_few_steps_of_many_paths_have_the_values_of_ordinary_fills),
        cmocka_unit_test(a_bad_box_is_refused_and_an_empty_one_does_nothing),
        cmocka_unit_test(a_column_of_points_has_the_values_of_ordinary_fills),
        cmocka_unit_test(a_count_gives_one_axis_with_the_values_of_one_path),
        cmocka_unit_test(a_shape_sets_the_layout_and_must_go_on_agreeing_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
