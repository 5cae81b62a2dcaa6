// MRG32k3a, Philox and Sobol against cuRAND's host generators, which need no GPU.
#include <curand.h>
#include <math.h>

#include "support/testing.h"

// In its legacy order cuRAND interleaves 4096 substreams, and it scales by 1 / m1.
TEST(equals_curand) {
    enum { SUBSTREAMS = 4096, POINTS = 50, COUNT = SUBSTREAMS * POINTS };
    static double theirs[COUNT];
    static uint32_t ours[COUNT];
    curandGenerator_t generator;
    assert_ok(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_MRG32K3A));
    assert_ok(curandSetPseudoRandomGeneratorSeed(generator, 0));
    assert_ok(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
    assert_ok(curandGenerateUniformDouble(generator, theirs, COUNT));
    assert_ok(curandDestroyGenerator(generator));
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_MRG32K3A, RANDGRID_BITS);
    recipe.spacing = RANDGRID_SUBSTREAM;
    recipe.nt = SUBSTREAMS;
    recipe.np = POINTS;
    assert_ok(randgrid_fill(&recipe, 0, COUNT, ours));
    for (size_t k = 0; k < COUNT; k++)
        assert_int_equal(ours[k], llround(theirs[k] * 4294967087.0));
}

// cuRAND takes a block of four draws from each of 65536 substreams in turn.
TEST(philox_equals_curand) {
    enum { SUBSTREAMS = 65536, POINTS = 12, COUNT = SUBSTREAMS * POINTS };
    static uint32_t theirs[COUNT], ours[COUNT];
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_BITS);
    recipe.seed = 0xfedcba9876543210;
    recipe.nb = SUBSTREAMS;
    recipe.np = POINTS;
    assert_ok(randgrid_fill(&recipe, 0, COUNT, ours));
    curandGenerator_t generator;
    assert_ok(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    assert_ok(curandSetPseudoRandomGeneratorSeed(generator, recipe.seed));
    assert_ok(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
    assert_ok(curandGenerate(generator, theirs, COUNT));
    assert_ok(curandDestroyGenerator(generator));
    for (size_t k = 0; k < COUNT; k++)
        assert_int_equal(ours[k], theirs[(k % POINTS / 4 * SUBSTREAMS + k / POINTS) * 4 + k % 4]);
}

// cuRAND has 20000 of the dimensions, and stores one after another.
TEST(plain_sobol_equals_curand) {
    enum { DIMENSIONS = 20000, POINTS = 32, COUNT = DIMENSIONS * POINTS };
    static uint32_t theirs[COUNT], ours[COUNT];
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_SOBOL, RANDGRID_BITS);
    recipe.scramble = RANDGRID_UNSCRAMBLED;
    recipe.nt = POINTS;
    recipe.np = DIMENSIONS;
    for (recipe.offset = 0; recipe.offset >> 32 == 0; recipe.offset = 97 * recipe.offset + 4100) {
        assert_ok(randgrid_fill(&recipe, 0, COUNT, ours));
        curandGenerator_t generator;
        assert_ok(curandCreateGeneratorHost(&generator, CURAND_RNG_QUASI_SOBOL32));
        assert_ok(curandSetQuasiRandomGeneratorDimensions(generator, DIMENSIONS));
        assert_ok(curandSetGeneratorOffset(generator, recipe.offset));
        assert_ok(curandGenerate(generator, theirs, COUNT));
        assert_ok(curandDestroyGenerator(generator));
        assert_int_equal(memcmp(ours, theirs, sizeof ours), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(equals_curand),
                                       cmocka_unit_test(philox_equals_curand),
                                       cmocka_unit_test(plain_sobol_equals_curand)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
