// Every known draw and polynomial from the generators' reference implementations.
#include <inttypes.h>
#include <sha1.h>
#include <stdio.h>

#include "cpu/cursor.h"
#include "generators/polynomial.h"
#include "generators/twister_jump.h"
#include "support/cases.h"
#include "support/testing.h"

static char line[4096];

static FILE *open_table(const char *path) {
    FILE *table = fopen(path, "r");
    assert_non_null(table);
    return table;
}

static char *next_line(FILE *table) {
    while (fgets(line, sizeof line, table))
        if (line[0] != '#')
            return line;
    fclose(table);
    return NULL;
}

// Takes a number and the separator after it.
static uint64_t number(char **at) {
    const uint64_t value = strtoull(*at, at, 10);
    ++*at;
    return value;
}

static randgrid_generator mtgp_of(uint64_t exponent) {
    if (exponent == 11213)
        return RANDGRID_MTGP32_11213;
    return exponent == 23209 ? RANDGRID_MTGP32_23209 : RANDGRID_MTGP32_44497;
}

// As value `draw` of a long path, and as value 0 after an offset, on every instruction set.
static void assert_draw(randgrid_recipe recipe, uint64_t draw, const void *wanted) {
    recipe.np = RG_MAX_VALUES;
    for (size_t isa = 0; rg_kernels_available(isa); isa++)
        for (int by_offset = 0; by_offset < 2; by_offset++) {
            double found;
            recipe.offset = by_offset ? draw : draw - draw % RG_MAX_VALUES;
            const rg_plan plan = plan_of(&recipe);
            assert_ok(rg_cpu_fill(&plan, rg_kernels_available(isa),
                                  (rg_run){draw - recipe.offset, 1}, &found));
            assert_memory_equal(&found, wanted, value_bytes(&recipe));
        }
}

TEST(mrg32k3a_equals_r) {
    FILE *table = open_table("data/mrg32k3a_draws.txt");
    int rows = 0;
    for (char *at; (at = next_line(table));) {
        randgrid_recipe bits = rg_recipe_default(RANDGRID_MRG32K3A, RANDGRID_BITS);
        for (int k = 0; k < 6; k++)
            bits.state[k] = (uint32_t)number(&at);
        bits.seed = number(&at);
        bits.first_substream = number(&at);
        randgrid_recipe uniform = bits;
        uniform.distribution = RANDGRID_UNIFORM;
        uniform.type = RANDGRID_FLOAT64;
        uniform.resolution = 32;
        for (; *at; at++, rows++) {
            const uint64_t draw = number(&at);
            const uint32_t z = (uint32_t)number(&at);
            const double u = strtod(at, &at);
            assert_draw(bits, draw, &z);
            assert_draw(uniform, draw, &u);
        }
    }
    assert_int_equal(rows, 372);
}

TEST(mtgp32_equals_its_authors_code) {
    FILE *table = open_table("data/mtgp32_draws.txt");
    int rows = 0;
    for (char *at; (at = next_line(table));) {
        randgrid_recipe recipe = rg_recipe_default(mtgp_of(number(&at)), RANDGRID_BITS);
        recipe.first_set = (uint32_t)number(&at);
        recipe.seed = number(&at);
        for (; *at; rows++) {
            const uint64_t draw = number(&at);
            const uint32_t word = (uint32_t)number(&at);
            assert_draw(recipe, draw, &word);
        }
    }
    assert_int_equal(rows, 315 + 768);
}

TEST(philox_equals_its_known_draws) {
    FILE *table = open_table("data/philox_draws.txt");
    int rows = 0;
    for (char *at; (at = next_line(table));) {
        randgrid_recipe recipe = rg_recipe_default(RANDGRID_PHILOX, RANDGRID_BITS);
        recipe.seed = number(&at);
        recipe.first_substream = number(&at);
        for (; *at; rows++) {
            const uint64_t draw = number(&at);
            const uint32_t word = (uint32_t)number(&at);
            assert_draw(recipe, draw, &word);
        }
    }
    assert_int_equal(rows, 96);
}

TEST(sobol_equals_its_known_words) {
    FILE *table = open_table("data/sobol_draws.txt");
    int rows = 0;
    for (char *at; (at = next_line(table));) {
        randgrid_recipe recipe = rg_recipe_default(RANDGRID_SOBOL, RANDGRID_BITS);
        recipe.nb = UINT64_C(1) << 32;
        recipe.first_dimension = (uint32_t)number(&at);
        for (; *at; rows++) {
            const uint64_t point = number(&at);
            for (int is_scrambled = 0; is_scrambled < 2; is_scrambled++) {
                uint32_t word;
                recipe.scramble = is_scrambled ? RANDGRID_OWEN : RANDGRID_UNSCRAMBLED;
                recipe.seed = is_scrambled ? 42 : 0;
                assert_ok(randgrid_fill(&recipe, point, 1, &word));
                assert_int_equal(word, number(&at));
            }
        }
    }
    assert_int_equal(rows, 56);
}

TEST(polynomials_have_their_published_digests) {
    static uint8_t coefficients[44497 + 1];
    FILE *table = open_table("data/mtgp32_polynomials.txt");
    int rows = 0;
    for (char *at; (at = next_line(table)); rows++) {
        const uint64_t exponent = number(&at);
        rg_twister_state state;
        const uint64_t *polynomial;
        rg_twister_seed(&state, mtgp_of(exponent), (uint32_t)number(&at), (uint32_t)rows);
        assert_ok(rg_twister_polynomial(&state, &polynomial));
        for (size_t power = 0; power <= exponent; power++)
            coefficients[power] = rg_coefficient(polynomial, power) ? '1' : '0';
        char digest[SHA1_DIGEST_STRING_LENGTH];
        assert_memory_equal(SHA1Data(coefficients, exponent + 1, digest), at, 40);
    }
    assert_int_equal(rows, 384);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mrg32k3a_equals_r),
        cmocka_unit_test(mtgp32_equals_its_authors_code),
        cmocka_unit_test(philox_equals_its_known_draws),
        cmocka_unit_test(sobol_equals_its_known_words),
        cmocka_unit_test(polynomials_have_their_published_digests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
