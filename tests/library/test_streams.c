// Working seeds, and the draws that two recipes have in common.
#include "recipe/resolve.h"
#include "recipe/streams.h"
#include "support/cases.h"
#include "support/reference.h"
#include "support/testing.h"

// The hashes are from a separate model of the definition in docs/values.md.
TEST(a_stream_gives_the_values_of_its_working_seed) {
    static const struct {
        uint64_t seed;
        const char *name;
        uint64_t hash;
    } known[] = {{1, NULL, 0x2a8a878946b4cfa8},
                 {1, "velocity", 0x5806f09fa44dca3e},
                 {2, "velocity", 0x7c8c80d9658c9bf7},
                 {1, "\303\251nergie", 0x7086c959bcefa49c}};
    for (uint32_t generator = 0; generator <= RANDGRID_PHILOX; generator++)
        for (size_t k = 0; k < RG_LENGTH(known); k++) {
            randgrid_recipe plain = rg_recipe_default(generator, RANDGRID_BITS);
            plain.np = 4;
            randgrid_recipe named = plain;
            named.seed = known[k].seed;
            named.replicate = k % 2 ? 0 : UINT32_MAX;
            assert_ok(randgrid_recipe_set_stream(&named, known[k].name));
            plain.seed = known[k].hash + named.replicate;
            if (rg_generators[generator]->has_slow_jumps)
                plain.seed %= UINT64_C(1) << 32;
            uint32_t draws[2][4];
            assert_ok(randgrid_fill(&plain, 0, 4, draws[0]));
            assert_ok(randgrid_fill(&named, 0, 4, draws[1]));
            assert_memory_equal(draws[0], draws[1], sizeof *draws);
        }
}

// From a separate model too.
TEST(epochs_and_the_default_stream_give_the_known_working_seeds) {
    static const struct {
        const char *name;
        uint64_t epoch, hash;
    } known[] = {{"velocity", 1, 0xe5a3c9e1d67b7182},
                 {"velocity", UINT64_C(1) << 40, 0x402c3a073ba3bcc8},
                 {NULL, 0, 0xd4a937e2e8784d5b}};
    for (size_t k = 0; k < RG_LENGTH(known); k++) {
        randgrid_recipe recipe = rg_recipe_default(RANDGRID_PHILOX, RANDGRID_NORMAL);
        recipe.seed = 1;
        recipe.epoch = known[k].epoch;
        assert_ok(randgrid_recipe_set_stream(&recipe, known[k].name));
        assert_ok(rg_recipe_resolve(&recipe, &recipe));
        assert_int_equal(rg_working_seed(&recipe), known[k].hash);
    }
}

TEST(shuffled_points_have_the_known_words) {
    static const uint32_t known[8] = {0x9f92961a, 0x06ed7437, 0x54fbd310, 0x864cf0dc,
                                      0x1b0a6af5, 0x6e479919, 0xf9a0b2e3, 0xe26f8fc5};
    randgrid_recipe recipe = rg_recipe_default(RANDGRID_SOBOL, RANDGRID_BITS);
    uint32_t words[8];
    recipe.seed = 1;
    assert_ok(randgrid_recipe_set_stream(&recipe, "uniform"));
    assert_ok(randgrid_recipe_set_shape(&recipe, 2, (uint64_t[]){4, 2}, NULL));
    assert_ok(randgrid_fill(&recipe, 0, 8, words));
    assert_memory_equal(words, known, sizeof known);
}

// The same seed, with no stream, takes points 0x39669680 to 0x39669683 first when it shuffles.
TEST(overlap_follows_the_shuffle) {
    randgrid_recipe shuffled = rg_recipe_default(RANDGRID_SOBOL, RANDGRID_BITS);
    shuffled.seed = rg_working_seed(
        &(randgrid_recipe){.generator = RANDGRID_SOBOL, .seed = 1, .stream = "uniform"});
    shuffled.nb = 3; // points 0x39669681, 0x39669680 and 0x39669683
    shuffled.np = 2;
    randgrid_recipe other = shuffled;
    other.offset = 1;
    assert_int_equal(rg_draws_in_common(&shuffled, &other).draws, 2 * 2);
    other.scramble = RANDGRID_OWEN;
    assert_int_equal(rg_draws_in_common(&shuffled, &other).draws, 0);
    other.offset = 0x39669682;
    assert_int_equal(rg_draws_in_common(&shuffled, &other).draws, 1 * 2);
    other = shuffled;
    other.seed++;
    assert_int_equal(rg_draws_in_common(&shuffled, &other).draws, 0);
}

TEST(mrg32k3as_working_seed_drops_the_top_bit_of_philoxs) {
    int dropped = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        randgrid_recipe recipe = {.generator = RANDGRID_PHILOX, .seed = seed, .replicate = 1};
        const uint64_t whole = rg_working_seed(&recipe);
        recipe.generator = RANDGRID_MRG32K3A;
        assert_int_equal(rg_working_seed(&recipe), whole & INT64_MAX);
        dropped += whole > INT64_MAX;
    }
    assert_true(dropped > 0);
}

static randgrid_recipe small_recipe(seeded_dice *dice, uint32_t generator, uint64_t far) {
    randgrid_recipe recipe = rg_recipe_default(generator, RANDGRID_UNIFORM);
    recipe.resolution = roll_below(dice, 3) ? 32 : 53;
    recipe.nb = 1 + roll_below(dice, 5);
    recipe.nt = 1 + roll_below(dice, 3);
    recipe.np = 1 + roll_below(dice, 9);
    recipe.seed = roll_below(dice, 8) == 0;
    recipe.replicate = roll_below(dice, 8) == 0;
    recipe.no_stream = roll_below(dice, 8) != 0;
    if (rg_field_applies(rg_field_named("epoch"), &recipe))
        recipe.epoch = roll_below(dice, 16) == 0;
    recipe.offset = far + roll_below(dice, 12);
    if (rg_field_applies(rg_field_named("first_substream"), &recipe)) {
        recipe.first_substream = roll_below(dice, 5);
        recipe.spacing = (uint32_t)roll_below(dice, 2);
    }
    if (rg_field_applies(rg_field_named("sets"), &recipe)) {
        recipe.first_set = (uint32_t)roll_below(dice, 4);
        recipe.sets = (uint32_t)roll_below(dice, recipe.nb + 1);
    }
    assert_ok(rg_recipe_resolve(&recipe, &recipe));
    return recipe;
}

enum { MAX_DRAWS = 2 * 5 * 3 * 9 };

static size_t all_draws(randgrid_recipe recipe, uint32_t words[MAX_DRAWS]) {
    uint32_t draws[MAX_DRAWS / 2][2];
    const size_t each = recipe.resolution == 53 ? 2 : 1;
    reference_draws(&recipe, (rg_run){0, value_count(&recipe)}, draws);
    for (size_t k = 0; k < each * value_count(&recipe); k++)
        words[k] = draws[k / each][k % each];
    return each * value_count(&recipe);
}

// So few words are equal only if they are the same draw.
TEST(overlap_agrees_with_counting_equal_words) {
    seeded_dice dice = {14};
    int partly = 0;
    for (uint32_t round = 0; round < 4000; round++) {
        const uint32_t generator = round % (RANDGRID_PHILOX + 1);
        const bool is_far = !rg_generators[generator]->has_slow_jumps && roll_below(&dice, 2);
        const uint64_t far = is_far ? UINT64_MAX - 11 : 0;
        const randgrid_recipe a = small_recipe(&dice, generator, far);
        const randgrid_recipe b = small_recipe(&dice, round % 50 ? generator : 0, far);
        uint32_t words[2][MAX_DRAWS];
        const size_t counts[2] = {all_draws(a, words[0]), all_draws(b, words[1])};
        uint64_t equal = 0;
        for (size_t k = 0; k < counts[0] * counts[1]; k++)
            equal += words[0][k % counts[0]] == words[1][k / counts[0]];
        const rg_common_draws common = rg_draws_in_common(&a, &b);
        assert_true(common.is_known);
        assert_int_equal(common.draws, equal);
        assert_int_equal(rg_draw_count(&a), counts[0]);
        partly += equal > 0 && equal < rg_min_u64(counts[0], counts[1]);
    }
    assert_true(partly > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_gives_the_values_of_its_working_seed),
        cmocka_unit_test(epochs_and_the_default_stream_give_the_known_working_seeds),
        cmocka_unit_test(shuffled_points_have_the_known_words),
        cmocka_unit_test(overlap_follows_the_shuffle),
        cmocka_unit_test(mrg32k3as_working_seed_drops_the_top_bit_of_philoxs),
        cmocka_unit_test(overlap_agrees_with_counting_equal_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
