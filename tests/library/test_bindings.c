// <randgrid/bindings.h>, as a C program uses it. The Python tests cover its other uses.
#include <randgrid/bindings.h>

#include "support/testing.h"

static randgrid_resolved *resolve(const randgrid_recipe *like, const char *const *pairs) {
    randgrid_options *options;
    randgrid_resolved *resolved;
    assert_ok(randgrid_options_open(like, &options));
    for (; *pairs; pairs += 2)
        assert_ok(randgrid_options_set_text(options, pairs[0], pairs[1]));
    assert_ok(randgrid_options_resolve(options, NULL, NULL, &resolved));
    randgrid_options_close(options);
    return resolved;
}

static const char *const field[] = {"shape", "y=5,x=7", "seed", "3", "generator", "philox", NULL};

TEST(options_give_the_recipe_that_the_struct_gives) {
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_UNIFORM);
    recipe.seed = 3;
    assert_ok(randgrid_recipe_set_shape(&recipe, 2, (uint64_t[]){5, 7}, NULL));
    randgrid_resolved *same = resolve(NULL, field);
    randgrid_resolved *other = resolve(&recipe, (const char *[]){"replicate", "1", NULL});
    uint64_t draws;
    assert_ok(randgrid_overlap(&recipe, randgrid_resolved_recipe(same), &draws));
    assert_int_equal(draws, 2 * 5 * 7);
    assert_ok(randgrid_overlap(&recipe, randgrid_resolved_recipe(other), &draws));
    assert_int_equal(draws, 0);
    char *text;
    assert_ok(randgrid_recipe_get_text(&recipe, "resolution", &text));
    assert_string_equal(text, "53");
    randgrid_free(text);
    assert_ok(randgrid_recipe_command(&recipe, "a b.h5", NULL, NULL, &text));
    assert_true(strstr(text, "generate 'a b.h5' --generator philox") && strstr(text, "--seed 3"));
    randgrid_free(text);
    randgrid_resolved_close(same);
    randgrid_resolved_close(other);
}

TEST(errors_name_fields_as_the_struct_does_and_leave_quoted_text_alone) {
    randgrid_options *options;
    assert_ok(randgrid_options_open(NULL, &options));
    assert_refused(randgrid_options_set_text(options, "first_set", "--a-b"), RANDGRID_BAD_ARGUMENT,
                   "'--a-b'");
    assert_memory_equal(randgrid_last_error(), "first_set", strlen("first_set"));
    assert_refused(randgrid_options_set_real(options, "seed", 1.5), RANDGRID_BAD_ARGUMENT, "1.5");
    assert_refused(randgrid_options_set_text(options, "colour", "1"), RANDGRID_BAD_ARGUMENT,
                   "no field 'colour'");
    assert_refused(randgrid_options_set_numbers(options, "seed", NULL, 0), RANDGRID_BAD_ARGUMENT,
                   "not an array");
    randgrid_options_close(options);
    assert_refused(randgrid_fail(RANDGRID_FAILED, "try --my-option"), RANDGRID_FAILED,
                   "--my-option");
}

TEST(a_selection_has_the_stored_values_and_must_stay_inside_each_axis) {
    randgrid_resolved *resolved = resolve(NULL, field);
    randgrid_cursor *cursor;
    double all[5][7], found[6];
    assert_ok(randgrid_fill(randgrid_resolved_recipe(resolved), 0, 35, all));
    assert_ok(randgrid_resolved_cursor_open(resolved, &cursor));
    uint64_t corners[] = {28, 8}; // These are (4, 0) and (1, 1).
    randgrid_selection every_other = {{0, 1}, {1, 3}, {0, 2}, corners, 2};
    assert_ok(randgrid_cursor_fill_selection(cursor, &every_other, 0, 6, found));
    const double wanted[] = {all[4][1], all[4][3], all[4][5], all[1][2], all[1][4], all[1][6]};
    assert_memory_equal(found, wanted, sizeof wanted);
    assert_refused(randgrid_cursor_fill_selection(cursor, &every_other, 1, 6, found),
                   RANDGRID_BAD_ARGUMENT, "past the end");
    corners[1]++;
    assert_refused(randgrid_cursor_fill_selection(cursor, &every_other, 0, 6, found),
                   RANDGRID_BAD_ARGUMENT, "axis 1");
    assert_refused(randgrid_resolved_fill_device(resolved, &every_other, found, 0, NULL),
                   RANDGRID_BAD_ARGUMENT, "steps of 1");
    randgrid_cursor_close(cursor);
    randgrid_resolved_close(resolved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_give_the_recipe_that_the_struct_gives),
        cmocka_unit_test(errors_name_fields_as_the_struct_does_and_leave_quoted_text_alone),
        cmocka_unit_test(a_selection_has_the_stored_values_and_must_stay_inside_each_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
