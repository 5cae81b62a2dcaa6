// The bridge and the correlation, against their definitions in long double.
#include <math.h>

#include "cpu/cursor.h"
#include "support/cases.h"
#include "support/testing.h"

enum { LONGEST = 1 << 17, MOST = RG_MAX_FACTORS };

static long double time_at(const double *times, size_t step) {
    return times && step ? (long double)times[step - 1] : (long double)step;
}

// By the path's levels W, with a queue of spans. `z` and `increments` step by `stride`.
static void bridge(size_t steps, const double *times, size_t stride, const long double *z,
                   long double *increments) {
    static long double level[LONGEST + 1];
    static size_t queue[2 * LONGEST][2];
    size_t tail = 1;
    queue[0][1] = steps;
    level[steps] = sqrtl(time_at(times, steps)) * *z;
    for (size_t head = 0; head < tail; head++) {
        const size_t l = queue[head][0], r = queue[head][1], m = (l + r) / 2;
        if (r - l == 1)
            continue;
        z += stride;
        const long double before = time_at(times, m) - time_at(times, l);
        const long double after = time_at(times, r) - time_at(times, m);
        level[m] = level[l] + (level[r] - level[l]) * before / (before + after) +
                   sqrtl(before * after / (before + after)) * *z;
        queue[tail][0] = l;
        queue[tail++][1] = m;
        queue[tail][0] = m;
        queue[tail++][1] = r;
    }
    for (size_t k = 0; k < steps; k++)
        increments[k * stride] =
            (level[k + 1] - level[k]) / sqrtl(time_at(times, k + 1) - time_at(times, k));
}

TEST(the_definition_gives_its_known_increments) {
    const long double z[] = {1, -0.5, 0.25, 2, -1};
    const double known[] = {0.3501290120440118, -0.0034243785492619194, 2.2627809431904655,
                            -0.8938155807792603, 0.5203979815938347};
    long double increments[5];
    bridge(5, NULL, 1, z, increments);
    for (size_t k = 0; k < 5; k++)
        assert_true(fabsl(increments[k] - known[k]) < 1e-15);
}

static void correlate(const randgrid_recipe *recipe, long double *x) {
    static long double lower[MOST][MOST];
    const size_t factors = recipe->factors;
    const randgrid_numbers given = recipe->correlation;
    for (size_t f = 0; f < factors; f++)
        for (size_t g = 0; g <= f; g++) {
            long double rest = f == g ? 1 : given.values[given.count > 1 ? f * factors + g : 0];
            for (size_t k = 0; k < g; k++)
                rest -= lower[f][k] * lower[g][k];
            lower[f][g] = f == g ? sqrtl(rest) : rest / lower[g][g];
        }
    for (long double *step = x; step < x + recipe->np; step += factors)
        for (size_t f = factors; f-- > 0;) {
            step[f] *= lower[f][f];
            for (size_t g = 0; g < f; g++)
                step[f] += lower[f][g] * step[g];
        }
}

static void fill_path(const randgrid_recipe *recipe, uint64_t path, long double *x) {
    static double values[LONGEST];
    const randgrid_box box = {
        .axes = 3, .start = {path / recipe->nt, 0, path % recipe->nt}, .count = {1, recipe->np, 1}};
    assert_ok(randgrid_fill_box(recipe, &box, (void *)values));
    for (size_t n = 0; n < recipe->np; n++)
        x[n] = recipe->type == RANDGRID_FLOAT32 ? ((float *)values)[n] : values[n];
}

TEST(a_path_is_within_the_limit_of_the_exact_transform) {
    static long double z[LONGEST], wanted[LONGEST], found[LONGEST];
    seeded_dice dice = {1};
    for (int round = 0; round < 300; round++) {
        const randgrid_recipe recipe = random_paths(&dice);
        const uint64_t path = roll_below(&dice, recipe.nb * recipe.nt);
        randgrid_recipe plain = recipe;
        plain.bridge = plain.factors = 0;
        plain.correlation.count = plain.times.count = 0;
        plain.mean = 0;
        plain.stddev = 1;
        fill_path(&plain, path, recipe.bridge ? z : wanted);
        for (size_t f = 0; recipe.bridge && f < recipe.factors; f++)
            bridge(recipe.np / recipe.factors, recipe.times.values, recipe.factors, z + f,
                   wanted + f);
        if (recipe.correlation.count)
            correlate(&recipe, wanted);
        fill_path(&recipe, path, found);
        const double limit = recipe.type == RANDGRID_FLOAT32 ? 0x1p-17 : 0x1p-40;
        for (size_t n = 0; n < recipe.np; n++)
            if (!(fabsl((found[n] - recipe.mean) / recipe.stddev - wanted[n]) <= limit))
                fail_at(&recipe, (rg_run){path, 1}, n);
    }
}

TEST(any_slice_on_any_instruction_set_equals_a_longer_fills) {
    static double whole[3 * LONGEST], part[3 * LONGEST];
    seeded_dice dice = {2};
    for (int round = 0; round < 200; round++) {
        const randgrid_recipe recipe = random_paths(&dice);
        const rg_plan plan = plan_of(&recipe);
        const rg_run outer = random_slice(&dice, &recipe, RG_LENGTH(whole));
        assert_ok(randgrid_fill(&recipe, outer.first, outer.count, (void *)whole));
        for (size_t isa = 0; rg_kernels_available(isa); isa++) {
            const uint64_t skipped = roll_below(&dice, outer.count);
            const uint64_t longest = rg_min_u64(outer.count - skipped, round % 2 ? 40 : LONGEST);
            const rg_run inner = {outer.first + skipped, 1 + roll_below(&dice, longest)};
            assert_ok(rg_cpu_fill(&plan, rg_kernels_available(isa), inner, part));
            assert_same_values(&recipe, inner, part,
                               (char *)whole + skipped * value_bytes(&recipe));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_definition_gives_its_known_increments),
        cmocka_unit_test(a_path_is_within_the_limit_of_the_exact_transform),
        cmocka_unit_test(any_slice_on_any_instruction_set_equals_a_longer_fills),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
