// A twister's jumps against its steps and each other.
#include "generators/twister_jump.h"
#include "support/cases.h"
#include "support/testing.h"

// Only some bits of the oldest word are state, so step past it.
static void assert_same_state(rg_twister_state a, rg_twister_state b) {
    assert_ok(rg_twister_step(&a, 1));
    assert_ok(rg_twister_step(&b, 1));
    assert_memory_equal(a.x, b.x, a.twister.shape.words * sizeof *a.x);
}

static rg_twister_state jumped(rg_twister_state state, uint64_t draws) {
    assert_ok(rg_twister_jump(&state, draws));
    return state;
}

static rg_twister_state stepped(rg_twister_state state, uint64_t draws) {
    assert_ok(rg_twister_step(&state, draws));
    return state;
}

TEST(jumps_commute_with_steps_and_each_other) {
    seeded_dice dice = {6};
    for (uint32_t generator = RANDGRID_MTGP32_11213; generator <= RANDGRID_MT19937; generator++) {
        rg_twister_state start;
        rg_twister_seed(&start, generator, (uint32_t)roll_below(&dice, 128), (uint32_t)roll(&dice));
        const uint64_t near = (1 << 23) + roll_below(&dice, 1 << 23);
        assert_same_state(jumped(start, near), stepped(start, near));
        for (int round = 0; round < 3; round++) {
            const uint64_t total = round ? roll(&dice) : UINT64_MAX;
            const uint64_t part = roll_below(&dice, total);
            const rg_twister_state whole = jumped(start, total);
            assert_same_state(jumped(jumped(start, part), total - part), whole);
            assert_same_state(jumped(jumped(start, total - part), part), whole);
            assert_same_state(jumped(stepped(start, 777), total), stepped(whole, 777));
        }
    }
}

TEST(draw_numbers_do_not_wrap_at_2_to_the_64) {
    randgrid_recipe recipe = rg_recipe_default(RANDGRID_MT19937, RANDGRID_BITS);
    uint32_t run[10];
    uint32_t direct;
    recipe.np = 10;
    recipe.offset = UINT64_MAX - 2;
    assert_ok(randgrid_fill(&recipe, 0, 10, run));
    assert_ok(randgrid_fill(&recipe, 9, 1, &direct));
    assert_int_equal(direct, run[9]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_commute_with_steps_and_each_other),
        cmocka_unit_test(draw_numbers_do_not_wrap_at_2_to_the_64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
