// The kernels and the engine against the CPU, bit for bit.
#include "core/tile_stream.h"
#include "cuda/gpu.h"
#include "gpu/on_gpu.h"
#include "recipe/known_answers.h"
#include "support/cases.h"

// The stand-in has a few multiprocessors, and a real GPU needs far more work to go round twice.
#ifdef RG_ON_STANDIN
enum { ROUNDS = 120, LONGEST = 120000, LONGEST_TWISTED = 3 << 18 };
#else
enum { ROUNDS = 600, LONGEST = 30000000, LONGEST_TWISTED = 80000000 };
#endif
enum { GUARD = 64 };

static void assert_equals_cpu(const randgrid_recipe *recipe, rg_run slice) {
    const size_t bytes = slice.count * rg_value_bytes(recipe);
    const size_t guarded = bytes + 2 * (size_t)GUARD;
    char *found = malloc(guarded);
    char *wanted = malloc(guarded);
    char *on_device;
    cudaStream_t stream;
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    assert_cuda(cudaMalloc((void **)&on_device, guarded));
    assert_cuda(cudaMemsetAsync(on_device, 0x77, guarded, stream));
    assert_ok(randgrid_fill_device(recipe, slice.first, slice.count, on_device + GUARD, stream));
    assert_cuda(cudaMemcpyAsync(found, on_device, guarded, cudaMemcpyDeviceToHost, stream));
    assert_cuda(cudaStreamSynchronize(stream));
    memset(wanted, 0x77, guarded);
    assert_ok(randgrid_fill(recipe, slice.first, slice.count, wanted + GUARD));
    assert_same_values(recipe, slice, found + GUARD, wanted + GUARD);
    assert_int_equal(memcmp(found, wanted, guarded), 0);
    assert_cuda(cudaFree(on_device));
    assert_cuda(cudaStreamDestroy(stream));
    free(found);
    free(wanted);
}

TEST(every_kind_of_output) {
    for (size_t number = 0; number < rg_known_answer_count(); number++) {
        const randgrid_recipe recipe = rg_known_answer_number(number).dataset.recipe;
        assert_equals_cpu(&recipe, rg_values_of_tile(&recipe, 0));
    }
}

TEST(mrg32k3a_in_awkward_shapes) {
    seeded_dice dice = {7};
    for (int round = 0; round < ROUNDS; round++) {
        const randgrid_recipe recipe = random_recipe(&dice, RANDGRID_MRG32K3A, round % 2);
        assert_equals_cpu(&recipe, random_slice(&dice, &recipe, round % 8 < 2 ? LONGEST : 100000));
    }
}

TEST(twisters_in_awkward_shapes) {
    seeded_dice dice = {8};
    for (unsigned round = 0; round < ROUNDS / 4; round++) {
        const randgrid_recipe recipe = random_recipe(&dice, 1 + round % 4, round % 7 == 0);
        assert_equals_cpu(&recipe, random_slice(&dice, &recipe, 20000));
    }
}

TEST(long_sequences_are_cut_by_jumps_on_the_device) {
    for (uint32_t generator = RANDGRID_MTGP32_11213; generator <= RANDGRID_MT19937; generator++) {
        randgrid_recipe recipe = rg_recipe_default(generator, RANDGRID_UNIFORM);
        const bool two_sets = generator == RANDGRID_MTGP32_11213;
        recipe.nb = two_sets ? 2 : 1;
        recipe.np = LONGEST_TWISTED / recipe.nb + 1234;
        recipe.resolution = generator == RANDGRID_MTGP32_23209 ? 53 : 32;
        assert_equals_cpu(&recipe, (rg_run){5, recipe.nb * recipe.np - 7});
    }
}

static void assert_engine_equals_cpu(const randgrid_recipe *recipe, const rg_run_list *tiles,
                                     uint64_t workers) {
    static double wanted[RG_TILE_VALUES];
    const rg_engine_settings settings = {2, workers, rg_checksum};
    rg_engine *engine;
    rg_tile_stream stream;
    assert_ok(rg_gpu_engine_open(recipe, &settings, &engine));
    assert_ok(rg_tile_stream_open(&stream, recipe, engine, tiles, false));
    while (stream.left > 0) {
        rg_tile tile;
        assert_ok(rg_tile_stream_next(&stream, &tile));
        assert_ok(randgrid_fill(recipe, tile.range.first, tile.range.count, wanted));
        assert_same_values(recipe, tile.range, tile.values, wanted);
        assert_int_equal(tile.checksum, rg_checksum(wanted, tile.bytes));
    }
    engine->close(engine);
    rg_tile_stream_close(&stream);
}

// Three batches, with a gap, a border between sets inside a tile, and a short last tile.
TEST(the_engine_keeps_its_place_across_batches) {
    rg_run runs[] = {{0, 4}, {6, 1}};
    const rg_run_list tiles = {.runs = runs, .length = 2, .total = 5};
    for (uint32_t generator = RANDGRID_MRG32K3A; generator <= RANDGRID_MTGP32_11213; generator++) {
        randgrid_recipe recipe = rg_recipe_default(generator, RANDGRID_BITS);
        recipe.nb = 4;
        recipe.nt = 33;
        recipe.np = 24000;
        assert_ok(rg_recipe_resolve(&recipe, &recipe));
        assert_engine_equals_cpu(&recipe, &tiles, 2);
    }
}

TEST(plain_host_memory_is_refused) {
    const randgrid_recipe recipe = rg_recipe_default(RANDGRID_MRG32K3A, RANDGRID_UNIFORM);
    double value;
    assert_refused(randgrid_fill_device(&recipe, 0, 1, &value, NULL), RANDGRID_BAD_ARGUMENT,
                   "memory that the GPU can use");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_output),
        cmocka_unit_test(mrg32k3a_in_awkward_shapes),
        cmocka_unit_test(twisters_in_awkward_shapes),
        cmocka_unit_test(long_sequences_are_cut_by_jumps_on_the_device),
        cmocka_unit_test(the_engine_keeps_its_place_across_batches),
        cmocka_unit_test(plain_host_memory_is_refused),
    };
    exit_unless_there_is_a_gpu();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
