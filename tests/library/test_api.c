// The public functions, through the shared library.
#include <fenv.h>
#include <math.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "support/testing.h"

static randgrid_recipe small(randgrid_generator generator, randgrid_distribution distribution) {
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, generator, distribution);
    recipe.nb = 10;
    recipe.nt = 3;
    recipe.np = 100;
    return recipe;
}

TEST(bad_arguments_are_refused_with_their_cause) {
    randgrid_recipe recipe = small(RANDGRID_MRG32K3A, RANDGRID_UNIFORM);
    const randgrid_recipe zeroed = {0};
    double values[4];
    uint64_t count;
    assert_refused(randgrid_fill(NULL, 0, 1, values), RANDGRID_BAD_ARGUMENT, "NULL");
    assert_refused(randgrid_fill(&zeroed, 0, 1, values), RANDGRID_BAD_RECIPE, "recipe_init");
    assert_refused(randgrid_fill(&recipe, 0, 1, NULL), RANDGRID_BAD_ARGUMENT, "NULL");
    assert_refused(randgrid_fill(&recipe, 2999, 2, values), RANDGRID_BAD_ARGUMENT, "past");
    assert_refused(randgrid_fill(&recipe, 2, UINT64_MAX, values), RANDGRID_BAD_ARGUMENT, "past");
    assert_refused(randgrid_fill_as(&recipe, RANDGRID_FLOAT32, 0, 1, values), RANDGRID_BAD_ARGUMENT,
                   "float64");
    assert_refused(randgrid_share(&recipe, RANDGRID_WHOLE_TILES, 2, 2, &count, &count),
                   RANDGRID_BAD_ARGUMENT, "rank 2");
    assert_ok(randgrid_fill(&recipe, 3000, 0, NULL));
    recipe.stddev = 2;
    assert_refused(randgrid_recipe_check(&recipe), RANDGRID_BAD_RECIPE, "stddev");
    recipe.generator = 77;
    assert_refused(randgrid_recipe_check(&recipe), RANDGRID_BAD_RECIPE, "generator");
    assert_string_equal(randgrid_status_message(RANDGRID_NO_DEVICE), "no usable GPU");
    assert_string_equal(randgrid_version(), RANDGRID_VERSION);
}

static void assert_same_first_values(const randgrid_recipe *a, const randgrid_recipe *b) {
    uint64_t values[2][8] = {{0}};
    assert_ok(randgrid_fill(a, 0, 8, (void *)values[0]));
    assert_ok(randgrid_fill(b, 0, 8, (void *)values[1]));
    assert_memory_equal(values[0], values[1], sizeof *values);
}

TEST(the_defaults_follow_fields_that_are_set_after_init) {
    randgrid_recipe recipe = small(RANDGRID_PHILOX, RANDGRID_UNIFORM);
    recipe.distribution = RANDGRID_NORMAL;
    randgrid_recipe spelled = recipe;
    spelled.resolution = 53;
    assert_ok(randgrid_recipe_set_stream(&spelled, "normal"));
    assert_same_first_values(&recipe, &spelled);
    recipe.type = spelled.type = RANDGRID_FLOAT32;
    spelled.resolution = 32;
    assert_same_first_values(&recipe, &spelled);
    spelled.no_stream = 1;
    assert_refused(randgrid_recipe_check(&spelled), RANDGRID_BAD_RECIPE, "contradict");
}

TEST(an_offset_or_a_state_needs_the_resolution) {
    randgrid_recipe recipe = small(RANDGRID_MRG32K3A, RANDGRID_UNIFORM);
    recipe.offset = 1;
    assert_refused(randgrid_recipe_check(&recipe), RANDGRID_BAD_RECIPE, "2N draws");
    recipe.offset = 0;
    for (int k = 0; k < 6; k++)
        recipe.state[k] = 12345;
    assert_refused(randgrid_recipe_check(&recipe), RANDGRID_BAD_RECIPE, "2N draws");
    recipe.resolution = 32;
    double first;
    assert_ok(randgrid_fill(&recipe, 0, 1, &first));
    assert_true(first == 545508589 * 0x1.000000d00000bp-32); // L'Ecuyer's first draw
}

TEST(a_typed_pointer_must_suit_the_recipe) {
    randgrid_recipe recipe = small(RANDGRID_PHILOX, RANDGRID_NORMAL);
    const randgrid_box box = {.axes = 3, .count = {2, 2, 2}};
    randgrid_cursor *cursor;
    float floats[2][2][2] = {{{0}}};
    double doubles[2][2][2];
    int64_t integers[8];
    assert_ok(randgrid_cursor_open(&recipe, &cursor));
    assert_refused(randgrid_fill(&recipe, 0, 8, floats[0][0]), RANDGRID_BAD_ARGUMENT, "of float32");
    assert_refused(randgrid_fill(&recipe, 0, 8, integers), RANDGRID_BAD_ARGUMENT, "of int64");
    assert_refused(randgrid_fill_box(&recipe, &box, floats), RANDGRID_BAD_ARGUMENT, "of float32");
    assert_refused(randgrid_cursor_fill(cursor, 0, 8, &floats), RANDGRID_BAD_ARGUMENT,
                   "of float32");
    assert_refused(randgrid_cursor_fill_box(cursor, &box, floats), RANDGRID_BAD_ARGUMENT,
                   "float32");
    assert_true(floats[0][0][0] == 0);
    assert_ok(randgrid_cursor_fill_box(cursor, &box, doubles));
    assert_ok(randgrid_cursor_fill_box(cursor, &box, (void *)integers));
    assert_memory_equal(doubles, integers, sizeof doubles);
    randgrid_cursor_close(cursor);

    int signed_words[2] = {0};
    int *next = signed_words;
    recipe = small(RANDGRID_PHILOX, RANDGRID_BITS);
    assert_ok(randgrid_fill(&recipe, 0, 1, next++));
    assert_true(next == signed_words + 1 && signed_words[0] != 0);
}

TEST(shares_are_contiguous_complete_and_even) {
    const uint64_t shapes[][2] = {{1, 1}, {5, 7}, {3, 1000003}, {UINT64_C(1) << 58, 1}};
    for (int round = 0; round < 4 * 2 * 3; round++) {
        randgrid_recipe recipe = small(RANDGRID_MRG32K3A, RANDGRID_UNIFORM);
        recipe.nb = shapes[round % 4][0];
        recipe.np = shapes[round % 4][1];
        const randgrid_share_unit unit = (randgrid_share_unit)(round / 4 % 2);
        const int ranks = (const int[]){1, 7, 1000}[round / 8];
        const uint64_t size = unit == RANDGRID_WHOLE_BLOCKS ? recipe.nt * recipe.np : 1 << 19;
        const uint64_t total = recipe.nb * recipe.nt * recipe.np;
        uint64_t end = 0;
        for (int rank = 0; rank < ranks; rank++) {
            uint64_t first;
            uint64_t count;
            assert_ok(randgrid_share(&recipe, unit, rank, ranks, &first, &count));
            assert_int_equal(first, end);
            assert_true(first % size == 0 || first == total);
            assert_true(count <= total / (uint64_t)ranks + 2 * size);
            end += count;
        }
        assert_int_equal(end, total);
    }
}

TEST(the_callers_floating_point_mode_changes_nothing_and_is_kept) {
    randgrid_recipe recipe = small(RANDGRID_MRG32K3A, RANDGRID_NORMAL);
    static float usual[3000], disturbed[3000];
    recipe.type = RANDGRID_FLOAT32;
    recipe.stddev = 1e-39;
    assert_ok(randgrid_fill(&recipe, 0, 3000, usual));
    assert_int_equal(fpclassify(usual[0]), FP_SUBNORMAL);
    fesetround(FE_UPWARD);
#ifdef __x86_64__
    const unsigned flushing = _mm_getcsr() | 0x8040;
    _mm_setcsr(flushing);
#endif
    const randgrid_status status = randgrid_fill(&recipe, 0, 3000, disturbed);
#ifdef __x86_64__
    assert_int_equal(_mm_getcsr(), flushing);
#endif
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetenv(FE_DFL_ENV);
    assert_int_equal(status, RANDGRID_OK);
    assert_memory_equal(usual, disturbed, sizeof usual);
}

TEST(skipping_a_state_gives_lecuyers_next_substream) {
    uint32_t state[6] = {12345, 12345, 12345, 12345, 12345, 12345};
    const uint32_t next[6] = {870504860, 2641697727, 884013853, 339352413, 2374306706, 3651603887};
    for (int k = 0; k < 1 << 13; k++)
        assert_ok(randgrid_mrg32k3a_skip(state, UINT64_C(1) << 63));
    assert_memory_equal(state, next, sizeof next);
    assert_refused(randgrid_mrg32k3a_skip((uint32_t[6]){0}, 1), RANDGRID_BAD_RECIPE, "all be 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_are_refused_with_their_cause),
        cmocka_unit_test(the_defaults_follow_fields_that_are_set_after_init),
        cmocka_unit_test(an_offset_or_a_state_needs_the_resolution),
        cmocka_unit_test(a_typed_pointer_must_suit_the_recipe),
        cmocka_unit_test(shares_are_contiguous_complete_and_even),
        cmocka_unit_test(the_callers_floating_point_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(skipping_a_state_gives_lecuyers_next_substream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
