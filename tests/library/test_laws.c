// The later distributions against their textbook formulas, at the ends of their ranges and at
// random parameters, far into both tails.  test_laws [TIMES AS MANY]
#include <float.h>
#include <math.h>

#include "base/table_cache.h"
#include "cpu/kernels.h"
#include "maths/mrg32k3a.h"
#include "support/cases.h"
#include "support/tails.h"
#include "support/testing.h"
#include "support/truth.h"

static int effort = 1;

static double uniform(seeded_dice *dice) { return (double)(roll(dice) >> 11) * 0x1p-53; }

static double any_between(seeded_dice *dice, double low, double high) {
    return low * pow(high / low, uniform(dice));
}

static randgrid_recipe law(uint32_t distribution, const char *field, double value) {
    randgrid_recipe recipe = rg_recipe_default(RANDGRID_PHILOX, distribution);
    rg_field_set(rg_field_named(field), &recipe, value);
    return recipe;
}

static randgrid_recipe with(randgrid_recipe recipe, const char *field, double value) {
    rg_field_set(rg_field_named(field), &recipe, value);
    return recipe;
}

static uint32_t lowest_draw(const randgrid_recipe *recipe) {
    return recipe->generator == RANDGRID_MRG32K3A;
}
static uint32_t highest_draw(const randgrid_recipe *recipe) {
    return lowest_draw(recipe) ? RG_MRG_M1 : UINT32_MAX;
}

static double value_of(const randgrid_recipe *recipe, const rg_plan *plan,
                       const uint32_t draws[2]) {
    uint64_t stored;
    double value;
    transform_draws(rg_kernels_available(0), &plan->mapping, draws, draws + 1, 1, &stored);
    rg_type_of(recipe)->widen(&stored, 1, &value);
    return value;
}

// The first two are the extremes. The rest are at any distance from an end or from the middle.
static void roll_draws(seeded_dice *dice, const randgrid_recipe *recipe, int number,
                       uint32_t draws[2]) {
    const uint64_t far = number < 2 ? 0 : roll(dice) >> (1 + roll_below(dice, number % 3 ? 63 : 4));
    const uint64_t distance =
        number % 16 > 13 ? (UINT64_MAX / 2 - 1000 * (UINT64_C(1) << 22)) - far / 2 : far;
    for (int k = 0; k < 2; k++) {
        const uint32_t part = (uint32_t)(distance >> (k ? 0 : 32)) % RG_MRG_M1;
        draws[k] = number % 2 ? highest_draw(recipe) - part : lowest_draw(recipe) + part;
    }
}

static void fail_for(const randgrid_recipe *recipe, const uint32_t draws[2], double x) {
    print_error("draws %u and %u give %.17g\n", draws[0], draws[1], x);
    fail_at(recipe, (rg_run){0, 1}, 0);
}

// The contract itself: some v within the limit has a quantile within the limit.
static void assert_within_limit(seeded_dice *dice, const randgrid_recipe *recipe) {
    RG_PLAN(plan);
    assert_ok(rg_plan_make(recipe, &plan));
    const rg_theory theory = rg_distribution_of(recipe)->theory(&plan.mapping.transform, recipe);
    const long double limit = error_limit(recipe);
    const long double more = recipe->distribution == RANDGRID_TABULATED ? 0x1p-40L : 0;
    for (int number = 0; number < 60 * effort; number++) {
        uint32_t draws[2];
        roll_draws(dice, recipe, number, draws);
        const fraction u = true_fraction(recipe, draws);
        const bool is_upper = u.centred > 0;
        const double x = value_of(recipe, &plan, draws);
        const long double slack =
            fabs(x) * limit + (recipe->type == RANDGRID_FLOAT32 ? FLT_MIN : DBL_MIN);
        const long double outwards = is_upper ? slack : -slack;
        if (!(x > theory.lowest && x < theory.highest) ||
            !(tail_probability(recipe, x + outwards, is_upper) <= u.nearer * (1 + limit) + more) ||
            !(tail_probability(recipe, x - outwards, is_upper) >= u.nearer * (1 - limit) - more))
            fail_for(recipe, draws, x);
    }
}

static void assert_continuous(seeded_dice *dice, randgrid_recipe recipe) {
    for (int precision = 0; precision < 3; precision++) {
        if (roll_below(dice, 2)) {
            recipe.generator ^= RANDGRID_PHILOX ^ RANDGRID_MRG32K3A;
            recipe.spacing = RANDGRID_PACKED;
        }
        recipe.type = precision == 0 ? RANDGRID_FLOAT32 : RANDGRID_FLOAT64;
        recipe.resolution = precision == 2 ? 53 : 32;
        assert_within_limit(dice, &recipe);
    }
}

TEST(the_laws_of_one_shape) {
    static const struct {
        uint32_t distribution;
        const char *field;
        double least, most;
    } ranges[] = {{RANDGRID_LOGNORMAL, "sigma", 1e-6, 5}, {RANDGRID_GAMMA, "alpha", 0.05, 1e6},
                  {RANDGRID_GAMMA, "alpha", 0.01, 1e9},   {RANDGRID_CHI_SQUARE, "dof", 0.5, 1e6},
                  {RANDGRID_STUDENT_T, "dof", 0.5, 1e6},  {RANDGRID_STUDENT_T, "dof", 1, 30},
                  {RANDGRID_WEIBULL, "alpha", 0.2, 100}};
    seeded_dice dice = {20};
    for (size_t k = 0; k < RG_LENGTH(ranges); k++)
        for (int round = 0; round < 2 + 2 * effort; round++) {
            const double ends[] = {ranges[k].least, ranges[k].most};
            const double shape = round < 2 ? ends[round] : any_between(&dice, ends[0], ends[1]);
            assert_continuous(&dice, law(ranges[k].distribution, ranges[k].field, shape));
        }
}

TEST(beta) {
    static const double ends[] = {0.05, 1, 1e5};
    seeded_dice dice = {21};
    for (int round = 0; round < 9 + 5 * effort; round++) {
        const double alpha = round < 9 ? ends[round / 3] : any_between(&dice, 0.05, 1e5);
        const double other = round < 9 ? ends[round % 3] : any_between(&dice, 0.05, 1e5);
        assert_continuous(&dice, with(law(RANDGRID_BETA, "alpha", alpha), "beta", other));
    }
}

TEST(truncated_normal) {
    static const double bounds[][2] = {{30, INFINITY}, {-INFINITY, -30}, {10, 11},
                                       {-30, 30},      {0, INFINITY},    {-1, 0},
                                       {29.999, 30},   {-1e-9, 2e-9},    {-INFINITY, 0.5}};
    seeded_dice dice = {22};
    for (size_t k = 0; k < RG_LENGTH(bounds) + 4 * (size_t)effort; k++) {
        const double low =
            k < RG_LENGTH(bounds) ? bounds[k][0] : (uniform(&dice) - 0.5) * (k % 2 ? 60 : 4);
        const double high =
            k < RG_LENGTH(bounds) ? bounds[k][1] : low + any_between(&dice, 1e-3, 30);
        assert_continuous(&dice, with(law(RANDGRID_TRUNCATED_NORMAL, "low", low), "high", high));
    }
}

TEST(tabulated_with_steps_and_gaps) {
    seeded_dice dice = {23};
    static double rows[3000][2];
    for (int round = 0; round < 8 * effort; round++) {
        const size_t count = 2 + roll_below(&dice, round % 2 ? 6 : 2998);
        for (size_t k = 0; k < count; k++) {
            const bool is_step = k > 1 && roll_below(&dice, 4) == 0;
            rows[k][0] = k ? rows[k - 1][0] + (is_step ? 0 : any_between(&dice, 0.01, 1)) : -1;
            rows[k][1] = k != 1 && roll_below(&dice, 3) == 0 ? 0 : any_between(&dice, 1e-6, 1e6);
        }
        randgrid_recipe recipe = rg_recipe_default(RANDGRID_PHILOX, RANDGRID_TABULATED);
        recipe.table = (randgrid_numbers){rows[0], 2 * count};
        assert_continuous(&dice, recipe);
    }
}

// The two draws on either side of where the value first passes that of `draws`.
static void find_rise(const randgrid_recipe *recipe, const rg_plan *plan, const uint32_t draws[2],
                      uint32_t sides[2][2]) {
    const double value = value_of(recipe, plan, draws);
    const uint64_t base = (uint64_t)highest_draw(recipe) + 1 - lowest_draw(recipe);
    rg_u128 ends[2] = {0, (rg_u128)base * base - 1};
    for (int side = 0; side < 2 || ends[0] + 1 < ends[1]; side++) {
        const rg_u128 place = side < 2 ? ends[side] : (ends[0] + ends[1]) / 2;
        const uint32_t tried[2] = {(uint32_t)(place / base) + lowest_draw(recipe),
                                   (uint32_t)(place % base) + lowest_draw(recipe)};
        const int which = side < 2 ? side : value_of(recipe, plan, tried) > value;
        ends[which] = place;
        memcpy(sides[which], tried, sizeof tried);
    }
}

static void assert_discrete(seeded_dice *dice, randgrid_recipe recipe) {
    for (int round = 0; round < 2; round++) {
        recipe.generator = roll_below(dice, 2) ? RANDGRID_PHILOX : RANDGRID_MRG32K3A;
        recipe.type = roll_below(dice, 2) ? RANDGRID_INT64 : RANDGRID_INT32;
        recipe.resolution = round ? 53 : 32;
        RG_PLAN(plan);
        assert_ok(rg_plan_make(&recipe, &plan));
        for (int number = 0; number < 12 * effort; number++) {
            uint32_t draws[3][2] = {{0}};
            roll_draws(dice, &recipe, number, draws[0]);
            find_rise(&recipe, &plan, draws[0], draws + 1);
            for (int k = 0; k < 3; k++) {
                const double u = contract_fraction(&recipe, draws[k]);
                const double x = value_of(&recipe, &plan, draws[k]);
                if (!(tail_probability(&recipe, x - 1, false) < u + 0x1p-42L) ||
                    !(tail_probability(&recipe, x, false) >= u - 0x1p-42L) ||
                    (recipe.weights.count && recipe.weights.values[(size_t)x] == 0))
                    fail_for(&recipe, draws[k], x);
            }
        }
    }
}

TEST(poisson) {
    static const double means[] = {0, 1e-300, 1e-9, 1, 30, 1e9, 2e9};
    seeded_dice dice = {24};
    for (size_t k = 0; k < RG_LENGTH(means) + 4 * (size_t)effort; k++)
        assert_discrete(&dice,
                        law(RANDGRID_POISSON, "mean",
                            k < RG_LENGTH(means) ? means[k] : any_between(&dice, 1e-3, 1e9)));
}

TEST(binomial) {
    static const double given[][2] = {
        {0, 0.5},   {7, 0},     {7, 1},      {1e9, 0},           {1e9, 1},    {1, 0.5},
        {1e9, 0.3}, {2e9, 0.1}, {1e9, 1e-9}, {1e9, 1 - 0x1p-53}, {10, 1e-310}};
    seeded_dice dice = {25};
    for (size_t k = 0; k < RG_LENGTH(given) + 4 * (size_t)effort; k++) {
        const bool is_given = k < RG_LENGTH(given);
        const double trials = is_given ? given[k][0] : floor(any_between(&dice, 1, 1e9));
        assert_discrete(&dice, with(law(RANDGRID_BINOMIAL, "trials", trials), "probability",
                                    is_given ? given[k][1] : uniform(&dice)));
    }
}

TEST(categorical_never_draws_a_weight_of_zero) {
    static const size_t counts[] = {1, 2, 5, 9, 2048, 2049, 60000};
    static double weights[60000];
    seeded_dice dice = {26};
    for (size_t round = 0; round < RG_LENGTH(counts) * (size_t)effort; round++) {
        const size_t count = counts[round % RG_LENGTH(counts)];
        for (size_t k = 0; k < count; k++) {
            const bool is_zero =
                k != count / 2 && (k == 0 || k == count - 1 || roll_below(&dice, 2));
            weights[k] = is_zero ? 0 : any_between(&dice, 1e-12, 1) * (round % 2 ? 1e308 : 1e-290);
        }
        randgrid_recipe recipe = rg_recipe_default(RANDGRID_PHILOX, RANDGRID_CATEGORICAL);
        recipe.weights = (randgrid_numbers){weights, count};
        assert_discrete(&dice, recipe);
    }
}

TEST(values_stay_inside_the_support_after_scaling) {
    randgrid_recipe recipes[] = {
        with(law(RANDGRID_GAMMA, "alpha", 0.05), "scale", 1e-30),
        with(law(RANDGRID_LOGNORMAL, "sigma", 5), "mu", -95),
        with(with(law(RANDGRID_TRUNCATED_NORMAL, "low", 0), "mean", 3), "stddev", 2),
        with(with(law(RANDGRID_TRUNCATED_NORMAL, "low", 1000.1), "high", 1000.1003), "mean", 1000)};
    seeded_dice dice = {27};
    for (size_t k = 0; k < 2 * RG_LENGTH(recipes); k++) {
        randgrid_recipe recipe = recipes[k / 2];
        recipe.type = k % 2 ? RANDGRID_FLOAT32 : RANDGRID_FLOAT64;
        recipe.resolution = k % 2 ? 32 : 53;
        RG_PLAN(plan);
        assert_ok(rg_plan_make(&recipe, &plan));
        for (int number = 0; number < 5000; number++) {
            uint32_t draws[2];
            roll_draws(&dice, &recipe, number, draws);
            const double x = value_of(&recipe, &plan, draws);
            if (!(x > recipe.low) || (k >= 4 && !(x < recipe.high)))
                fail_for(&recipe, draws, x);
        }
    }
}

TEST(students_t_gives_exact_negatives) {
    seeded_dice dice = {28};
    for (uint32_t k = 0; k < 4; k++) {
        randgrid_recipe recipe = law(RANDGRID_STUDENT_T, "dof", 0.7);
        recipe.generator = k / 2 ? RANDGRID_PHILOX : RANDGRID_MRG32K3A;
        recipe.type = k % 2;
        recipe.resolution = 32;
        RG_PLAN(plan);
        assert_ok(rg_plan_make(&recipe, &plan));
        for (int number = 0; number < 5000; number++) {
            uint32_t draws[2];
            roll_draws(&dice, &recipe, number, draws);
            const uint32_t mirrored[2] = {lowest_draw(&recipe) + highest_draw(&recipe) - draws[0]};
            assert_true(value_of(&recipe, &plan, draws) == -value_of(&recipe, &plan, mirrored));
        }
    }
}

TEST(a_table_is_built_once_and_follows_the_callers_numbers) {
    double weights[] = {0, 1, 0};
    randgrid_recipe recipe = rg_recipe_default(RANDGRID_PHILOX, RANDGRID_CATEGORICAL);
    recipe.weights = (randgrid_numbers){weights, 3};
    RG_PLAN(held);
    RG_PLAN(again);
    assert_ok(rg_plan_make(&recipe, &held));
    for (int k = 1; k < 200; k++) // more than the cache keeps
        assert_ok(randgrid_recipe_check((randgrid_recipe[]){law(RANDGRID_POISSON, "mean", k)}));
    assert_ok(rg_plan_make(&recipe, &again));
    assert_ptr_equal(held.mapping.table.cells, again.mapping.table.cells);
    weights[1] = 0;
    weights[2] = 1;
    int64_t value;
    assert_ok(randgrid_fill(&recipe, 0, 1, &value));
    assert_int_equal(value, 2);
    assert_true(value_of(&recipe, &held, (uint32_t[2]){0}) == 1);
    weights[0] = NAN;
    assert_refused(randgrid_recipe_check(&recipe), RANDGRID_BAD_RECIPE, "row 0");
}

int main(int argc, char **argv) {
    effort = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_laws_of_one_shape),
        cmocka_unit_test(beta),
        cmocka_unit_test(truncated_normal),
        cmocka_unit_test(tabulated_with_steps_and_gaps),
        cmocka_unit_test(poisson),
        cmocka_unit_test(binomial),
        cmocka_unit_test(categorical_never_draws_a_weight_of_zero),
        cmocka_unit_test(values_stay_inside_the_support_after_scaling),
        cmocka_unit_test(students_t_gives_exact_negatives),
        cmocka_unit_test(a_table_is_built_once_and_follows_the_callers_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
