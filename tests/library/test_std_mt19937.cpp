// MT19937 against the C++ library's.
#include <random>
#include <vector>

#include "support/testing.h"

static void equals_std_mt19937_also_after_a_jump(void **) {
    for (const uint32_t seed : {0U, 5489U, 0xffffffffU})
        for (const uint64_t offset : {0U, 623U, 50000017U}) {
            randgrid_recipe recipe;
            randgrid_recipe_init(&recipe, RANDGRID_MT19937, RANDGRID_BITS);
            recipe.seed = seed;
            recipe.offset = offset;
            recipe.np = 20000;
            std::vector<uint32_t> words(recipe.np);
            assert_ok(randgrid_fill(&recipe, 0, words.size(), words.data()));
            std::mt19937 standard(seed);
            standard.discard(offset);
            for (const uint32_t word : words)
                assert_int_equal(word, standard());
        }
}

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(equals_std_mt19937_also_after_a_jump)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
