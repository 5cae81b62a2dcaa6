// The error limits, on draws from both tails, the centre, the joins and anywhere.
#include <math.h>
#include <mpfr.h>

#include "cpu/kernels.h"
#include "maths/mrg32k3a.h"
#include "support/cases.h"
#include "support/testing.h"
#include "support/truth.h"

enum { SAMPLES = 60000 };
static uint32_t first[SAMPLES + RG_GROUP], second[SAMPLES + RG_GROUP];

static void choose_draws(uint64_t lowest, uint64_t highest) {
    const uint64_t middle = (lowest + highest + 1) / 2;
    const uint64_t tail = 8405056; // where u (1 - u) is 2^-9
    const uint64_t places[] = {lowest,         highest,        middle,    tail,
                               highest - tail, middle / 3 * 4, 3037000500};
    seeded_dice dice = {5};
    for (size_t k = 0; k < SAMPLES; k++) {
        const uint64_t distance = k < 28 ? k / 14 : roll(&dice) >> (32 + roll_below(&dice, 32));
        // The later places are where two of a table's rows meet.
        const uint64_t join = (16 + roll_below(&dice, 16)) << roll_below(&dice, 27);
        const uint64_t place = k < SAMPLES / 2 ? places[k / 2 % RG_LENGTH(places)]
                               : k / 2 % 2     ? join
                                               : highest - join;
        const uint64_t draw = k % 2 ? place + distance : place - distance;
        first[k] = (uint32_t)(draw >= lowest && draw <= highest ? draw : place);
        const uint64_t seconds[] = {lowest, highest, lowest + roll_below(&dice, highest - lowest)};
        second[k] = (uint32_t)seconds[k % 3];
    }
}

static void assert_within_limit(const randgrid_recipe *recipe) {
    static double values[SAMPLES], others[SAMPLES];
    const rg_mapping mapping = plan_of(recipe).mapping;
    const bool single = recipe->type == RANDGRID_FLOAT32;
    transform_draws(rg_kernels_available(0), &mapping, first, second, SAMPLES, values);
    for (size_t isa = 1; rg_kernels_available(isa); isa++) {
        transform_draws(rg_kernels_available(isa), &mapping, first, second, SAMPLES, others);
        assert_same_values(recipe, (rg_run){0, SAMPLES}, others, values);
    }
    for (size_t k = 0; k < SAMPLES; k++) {
        const double x = single ? ((float *)values)[k] : values[k];
        const fraction u = true_fraction(recipe, (uint32_t[]){first[k], second[k]});
        const double error = error_of(recipe, u, x, true_value(recipe->distribution, u, x));
        const bool in_range = recipe->distribution == RANDGRID_NORMAL ||
                              (x > 0 && (x < 1 || recipe->distribution != RANDGRID_UNIFORM));
        if (error > error_limit(recipe) || !in_range)
            fail_msg("generator %u, distribution %u, type %u: draws %u and %u give %a, off by %g",
                     recipe->generator, recipe->distribution, recipe->type, first[k], second[k], x,
                     error);
    }
}

TEST(every_transform_keeps_its_limit) {
    for (int is_mrg = 0; is_mrg < 2; is_mrg++) {
        choose_draws(is_mrg ? 1 : 0, is_mrg ? RG_MRG_M1 : UINT32_MAX);
        for (uint32_t distribution = 0; distribution < RANDGRID_BITS; distribution++)
            for (int precision = 0; precision < 3; precision++) {
                randgrid_recipe recipe =
                    rg_recipe_default(is_mrg ? RANDGRID_MRG32K3A : RANDGRID_MT19937, distribution);
                recipe.type = precision == 0 ? RANDGRID_FLOAT32 : RANDGRID_FLOAT64;
                recipe.resolution = precision == 1 ? 53 : 32;
                for (recipe.sequence_version = 1; recipe.sequence_version <= 2;
                     recipe.sequence_version++)
                    assert_within_limit(&recipe);
            }
    }
}

TEST(mirrored_draws_give_exact_negatives) {
    static uint32_t mirrored[SAMPLES + RG_GROUP];
    static double values[SAMPLES], others[SAMPLES];
    for (uint32_t is_mrg = 0; is_mrg < 2; is_mrg++)
        for (randgrid_type type = RANDGRID_FLOAT64; type <= RANDGRID_FLOAT32; type++) {
            randgrid_recipe recipe =
                rg_recipe_default(is_mrg ? RANDGRID_MRG32K3A : RANDGRID_PHILOX, RANDGRID_NORMAL);
            recipe.resolution = 32;
            recipe.type = type;
            const rg_mapping mapping = plan_of(&recipe).mapping;
            choose_draws(is_mrg, is_mrg ? RG_MRG_M1 : UINT32_MAX);
            for (size_t k = 0; k < SAMPLES; k++)
                mirrored[k] = (is_mrg ? RG_MRG_M1 + 1 : UINT32_MAX) - first[k];
            transform_draws(rg_kernels_available(0), &mapping, first, second, SAMPLES, values);
            transform_draws(rg_kernels_available(0), &mapping, mirrored, second, SAMPLES, others);
            for (size_t k = 0; k < SAMPLES; k++)
                assert_true(type == RANDGRID_FLOAT32 ? ((float *)values)[k] == -((float *)others)[k]
                                                     : values[k] == -others[k]);
        }
}

// AVX-512 makes the upper half of such a law from the lower, with rows that it holds in registers.
TEST(symmetric_laws_have_one_set_of_bits_at_any_length) {
    static float values[SAMPLES], others[SAMPLES];
    randgrid_recipe recipes[3] = {rg_recipe_default(RANDGRID_PHILOX, RANDGRID_NORMAL),
                                  rg_recipe_default(RANDGRID_PHILOX, RANDGRID_NORMAL),
                                  rg_recipe_default(RANDGRID_PHILOX, RANDGRID_STUDENT_T)};
    recipes[0].mean = -0.0;
    recipes[1].mean = 3;
    recipes[1].stddev = 0.1;
    recipes[2].dof = 30;
    choose_draws(0, UINT32_MAX);
    for (size_t k = 0; k < RG_LENGTH(recipes); k++) {
        recipes[k].type = RANDGRID_FLOAT32;
        rg_plan plan = plan_of(&recipes[k]);
        rg_transform_loop *const transform = rg_kernels_available(0)->transform;
        transform(&plan.mapping, first, SAMPLES - 3, values);
        for (size_t start = 0; start < SAMPLES; start += 100)
            transform(&plan.mapping, first + start, 100, others + start);
        assert_same_values(&recipes[k], (rg_run){0, SAMPLES - 3}, others, values);
        rg_plan_release(&plan);
    }
}

// The yardstick itself: MPFR maps each true value back to its fraction.
TEST(long_double_truth_agrees_with_mpfr) {
    mpfr_t x;
    mpfr_t root;
    mpfr_inits2(200, x, root, NULL);
    mpfr_sqrt_ui(root, 2, MPFR_RNDN);
    for (int k = 0; k < 600; k++) {
        const long double nearer = powl(2, -1.01L - k / 10.0L);
        const fraction u = {nearer, nearer - 0.5L};
        mpfr_set_ld(x, nearer, MPFR_RNDN);
        mpfr_log(x, x, MPFR_RNDN);
        const long double minus_log = -mpfr_get_ld(x, MPFR_RNDN);
        assert_true(fabsl(true_value(RANDGRID_EXPONENTIAL, u, 0) / minus_log - 1) < 0x1p-61L);
        long double quantile = 0;
        for (int step = 0; step < 40; step++)
            quantile = true_value(RANDGRID_NORMAL, u, (double)quantile);
        mpfr_set_ld(x, -quantile, MPFR_RNDN);
        mpfr_div(x, x, root, MPFR_RNDN);
        mpfr_erfc(x, x, MPFR_RNDN);
        const long double density = expl(-quantile * quantile / 2) / sqrtl(2 * M_PIl);
        const long double error = (mpfr_get_ld(x, MPFR_RNDN) / 2 - nearer) / density;
        assert_true(fabsl(error / quantile) < 0x1p-57L);
    }
    mpfr_clears(x, root, NULL);
    mpfr_free_cache();
}

TEST(bounds_with_one_value_between_them_give_it) {
    randgrid_recipe recipe = rg_recipe_default(RANDGRID_MRG32K3A, RANDGRID_UNIFORM);
    double values[100];
    recipe.np = 100;
    recipe.low = 1;
    recipe.high = 1 + 0x1p-51;
    assert_ok(randgrid_fill(&recipe, 0, 100, values));
    for (int k = 0; k < 100; k++)
        assert_true(values[k] == 1 + 0x1p-52);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_transform_keeps_its_limit),
        cmocka_unit_test(mirrored_draws_give_exact_negatives),
        cmocka_unit_test(symmetric_laws_have_one_set_of_bits_at_any_length),
        cmocka_unit_test(long_double_truth_agrees_with_mpfr),
        cmocka_unit_test(bounds_with_one_value_between_them_give_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
