// The kernels and the stream of tiles against the CPU, bit for bit.
#include "cuda/gpu.h"
#include "gpu/on_gpu.h"
#include "job/known_answers.h"
#include "support/boxes.h"

// The stand-in has a few multiprocessors, and a real GPU needs far more work to go round twice.
#ifdef RG_ON_STANDIN
enum {
    IS_REAL_GPU = 0,
    ROUNDS = 120,
    LONG_FILL = 80000,
    LONGEST = 120000,
    LONGEST_TWISTED = 3 << 18
};
#else
enum {
    IS_REAL_GPU = 1,
    ROUNDS = 600,
    LONG_FILL = 6000000,
    LONGEST = 30000000,
    LONGEST_TWISTED = 80000000
};
#endif
enum { GUARD = 64 };

// `prepared` may be NULL.
static void assert_fill(const randgrid_recipe *recipe, const randgrid_prepared *prepared,
                        rg_run slice) {
    const size_t bytes = slice.count * value_bytes(recipe);
    const size_t guarded = bytes + 2 * (size_t)GUARD;
    char *found = malloc(guarded);
    char *wanted = malloc(guarded);
    char *on_device;
    cudaStream_t stream;
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    assert_cuda(cudaMalloc((void **)&on_device, guarded));
    assert_cuda(cudaMemsetAsync(on_device, 0x77, guarded, stream));
    char *values = on_device + GUARD;
    assert_ok(prepared ? randgrid_prepared_fill(prepared, slice.first, slice.count, values, stream)
                       : randgrid_fill_device(recipe, slice.first, slice.count, values, stream));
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

static void assert_equals_cpu(const randgrid_recipe *recipe, rg_run slice) {
    assert_fill(recipe, NULL, slice);
}

TEST(every_kind_of_output) {
    for (size_t number = 0; number < rg_known_answer_count(); number++) {
        const randgrid_recipe recipe = rg_known_answer_number(number).recipe;
        assert_equals_cpu(&recipe, (rg_run){0, value_count(&recipe)});
    }
    randgrid_recipe kind;
    for (size_t number = 0; next_kind_of_recipe(&number, &kind);) {
        kind.nb = 2;
        kind.nt = number % 2 ? 33 : 3;
        kind.np = 77;
        assert_equals_cpu(&kind, (rg_run){1, value_count(&kind) - 2});
    }
}

TEST(every_generator_in_awkward_shapes) {
    seeded_dice dice = {7};
    for (uint32_t generator = 0; generator < RG_GENERATOR_COUNT; generator++) {
        const bool is_slow = rg_generators[generator]->has_slow_jumps;
        for (int round = 0; round < (is_slow ? ROUNDS / 15 : ROUNDS); round++) {
            const randgrid_recipe recipe =
                random_recipe(&dice, generator, round % (is_slow ? 7 : 2) == 0);
            const uint64_t longest = round % 8 < 2 ? LONGEST : 100000;
            assert_equals_cpu(&recipe, random_slice(&dice, &recipe, is_slow ? 20000 : longest));
        }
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

static bool repeats_a_kernel(const randgrid_recipe *recipe) {
    const uint32_t law = recipe->distribution;
    return law > RANDGRID_BITS && law != RANDGRID_BETA && law != RANDGRID_TABULATED &&
           law != RANDGRID_POISSON && law != RANDGRID_INTEGER;
}

// Shapes for each of the kernels, long enough for the tables to move to shared memory.
TEST(philox_by_every_method) {
    static const uint64_t shapes[][2] = {{1, 252},  {1, 1000001}, {256, 1}, {100, 7},
                                         {3, 1003}, {64, 70},     {33, 70}};
    randgrid_recipe recipe;
    for (size_t number = 0; next_kind_of_recipe(&number, &recipe);)
        for (size_t k = 0; recipe.generator == RANDGRID_PHILOX && !repeats_a_kernel(&recipe) &&
                           k < RG_LENGTH(shapes);
             k++) {
            recipe.nb = UINT64_C(1) << 33;
            recipe.nt = shapes[k][0];
            recipe.np = shapes[k][1];
            assert_equals_cpu(&recipe, (rg_run){UINT64_C(4) << k * 5, LONG_FILL + 1});
            recipe.nb = 1;
            recipe.np = UINT64_C(1) << 40;
            recipe.offset = 2 * k;
            assert_equals_cpu(&recipe, (rg_run){value_count(&recipe) - 1000, 999});
            recipe.offset = 0;
        }
}

// Long enough for each thread to take many steps, and for the tables to move to shared memory.
TEST(sobol_by_every_method) {
    static const uint64_t shapes[][2] = {{1, 64}, {1, 252}, {1, 21201}, {100, 7}, {256, 1}};
    randgrid_recipe recipe;
    for (size_t number = 0; next_kind_of_recipe(&number, &recipe);)
        for (size_t k = number % 2; recipe.generator == RANDGRID_SOBOL &&
                                    !repeats_a_kernel(&recipe) && k < RG_LENGTH(shapes);
             k += 2) {
            recipe.nb = UINT64_C(1) << 32;
            recipe.nt = shapes[k][0];
            recipe.np = shapes[k][1];
            fit_sobol(&recipe);
            assert_equals_cpu(&recipe, (rg_run){value_count(&recipe) - LONGEST, LONGEST});
        }
}

static randgrid_recipe normal_rows(uint32_t generator, bool single, uint64_t np) {
    randgrid_recipe recipe = rg_recipe_default(generator, RANDGRID_NORMAL);
    recipe.type = single ? RANDGRID_FLOAT32 : RANDGRID_FLOAT64;
    recipe.resolution = single || generator == RANDGRID_SOBOL ? 32 : 53;
    recipe.nb = UINT64_C(1) << 30;
    recipe.np = np;
    return recipe;
}

static const uint32_t GENERATORS_OF_ROWS[] = {RANDGRID_PHILOX, RANDGRID_SOBOL, RANDGRID_MRG32K3A};

// The ranges start and end inside a path. Their starts are aligned, as the kernel for rows needs.
TEST(long_fills_of_short_paths) {
    static const uint64_t lengths[] = {2, 3, 64, 250, 253, 600, 2000};
    for (uint32_t round = 0; round < 6 * RG_LENGTH(lengths); round++) {
        randgrid_recipe recipe =
            normal_rows(GENERATORS_OF_ROWS[round % 3], round / 3 % 2, lengths[round / 6]);
        recipe.distribution = round % 5 ? RANDGRID_NORMAL : RANDGRID_EXPONENTIAL;
        recipe.mean = 2;
        if (recipe.generator == RANDGRID_SOBOL && recipe.np % 4 == 0)
            recipe.offset = round % 4;
        assert_equals_cpu(
            &recipe, (rg_run){round % 4 * UINT64_C(12345676), LONG_FILL + LONG_FILL / 2 - round});
    }
}

TEST(mrg32k3a_by_every_method) {
    static const uint64_t shapes[][2] = {{1, 64}, {1, 251}, {1, 1000001}, {256, 70}};
    randgrid_recipe recipe;
    for (size_t number = 0; next_kind_of_recipe(&number, &recipe);)
        for (size_t k = 0; recipe.generator == RANDGRID_MRG32K3A && !repeats_a_kernel(&recipe) &&
                           k < RG_LENGTH(shapes);
             k++) {
            recipe.nb = UINT64_C(1) << 33;
            recipe.nt = shapes[k][0];
            recipe.np = shapes[k][1];
            recipe.spacing = RANDGRID_SUBSTREAM;
            assert_equals_cpu(&recipe,
                              (rg_run){(UINT64_C(1) << k * 9) + number % 3, LONG_FILL + 1});
        }
}

// Every depth of bridge and size of correlation that the kernel for rows has code for, and some
// that it leaves to a second pass.
TEST(long_fills_of_bridged_and_correlated_paths) {
    static const struct {
        uint32_t steps, factors;
        bool has_bridge, has_correlation, has_times;
    } stages[] = {
        {64, 1, true, false, false}, {252, 1, true, false, false}, {1000, 1, true, false, false},
        {3, 1, true, false, false},  {1, 3, true, false, false},   {13, 5, true, true, false},
        {32, 2, false, true, false}, {7, 3, false, true, false},   {4, 16, false, true, false},
        {9, 11, true, true, false},  {3, 17, true, true, false},   {1, 200, false, true, false},
        {100, 1, true, false, true}, {13, 3, true, true, true},    {3000, 1, true, false, true},
        {5, 1024, true, false, true}};
    static double times[3000];
    for (size_t k = 0; k < RG_LENGTH(times); k++)
        times[k] = 1 + 0.1 * (double)(k * k);
    static const double rho = 0.3;
    for (uint32_t round = 0; round < 4 * RG_LENGTH(stages); round++) {
        const uint32_t factors = stages[round / 4].factors;
        randgrid_recipe recipe = normal_rows(GENERATORS_OF_ROWS[round % 2], round / 2 % 2,
                                             (uint64_t)stages[round / 4].steps * factors);
        recipe.factors = factors;
        recipe.bridge = stages[round / 4].has_bridge;
        recipe.correlation = (randgrid_numbers){&rho, stages[round / 4].has_correlation};
        recipe.times =
            (randgrid_numbers){times, stages[round / 4].has_times ? stages[round / 4].steps : 0};
        recipe.mean = round % 3;
        recipe.stddev = round % 7;
        assert_equals_cpu(&recipe, (rg_run){round % 3 * UINT64_C(1000004), LONG_FILL + round});
    }
}

// The second recipe's one path is larger than the temporary memory that a fill usually takes.
TEST(the_most_factors) {
    static const double rho = 0.3;
    for (uint32_t round = 0; round < 2; round++) {
        const uint64_t steps = round ? 17000 : 3;
        randgrid_recipe recipe = normal_rows(RANDGRID_PHILOX, round, steps * RG_MAX_FACTORS);
        recipe.factors = RG_MAX_FACTORS;
        recipe.bridge = 1;
        recipe.correlation = (randgrid_numbers){&rho, round == 0};
        if (round == 0 || IS_REAL_GPU)
            assert_equals_cpu(&recipe, (rg_run){1000, 20000});
    }
}

// In a vast recipe, a twister's fill jumps from its checkpoint.
TEST(a_prepared_recipe_fills_any_range) {
    seeded_dice dice = {11};
    for (uint32_t generator = 0; generator < RG_GENERATOR_COUNT; generator++)
        for (int round = 0; round < ROUNDS / 40; round++) {
            randgrid_recipe recipe = random_recipe(&dice, generator, round % 3 == 2);
            if (rg_field_applies(rg_field_named("sets"), &recipe))
                recipe.sets = (uint32_t)rg_min_u64(recipe.sets, 3);
#ifdef RG_ON_STANDIN // where each jump is slow
            if (rg_generators[generator]->has_slow_jumps && (round < 2 || generator % 3 != 1)) {
                recipe.nb = rg_max_u64(1, recipe.sets);
                recipe.nt = 3;
                recipe.np = 1500;
            } else if (rg_generators[generator]->has_slow_jumps) {
                recipe.nb = recipe.nt = 1;
                recipe.sets = rg_min_u64(recipe.sets, 1) > 0;
                recipe.np = UINT64_C(1) << 28;
            }
#endif
            randgrid_prepared *prepared;
            assert_ok(randgrid_prepare_device(&recipe, &prepared));
            for (int fill = 0; fill < 4; fill++)
                assert_fill(&recipe, prepared,
                            random_slice(&dice, &recipe, fill ? 20000 : LONGEST));
            randgrid_prepared_close(prepared);
        }
}

static void assert_box_equals_cpu(const box_case *given, bool is_prepared) {
    const size_t bytes = given->array_bytes;
    char *found = malloc(bytes);
    char *wanted = memset(malloc(bytes), GHOST_BYTE, bytes);
    void *array;
    randgrid_prepared *prepared = NULL;
    assert_cuda(cudaMalloc(&array, bytes));
    assert_cuda(cudaMemsetAsync(array, GHOST_BYTE, bytes, NULL));
    if (is_prepared)
        assert_ok(randgrid_prepare_device(&given->recipe, &prepared));
    assert_ok(prepared ? randgrid_prepared_fill_box(prepared, &given->box, array, NULL)
                       : randgrid_fill_box_device(&given->recipe, &given->box, array, NULL));
    assert_cuda(cudaMemcpy(found, array, bytes, cudaMemcpyDeviceToHost));
    assert_ok(randgrid_fill_box(&given->recipe, &given->box, wanted));
    assert_same_values(&given->recipe, (rg_run){0, bytes / value_bytes(&given->recipe)}, found,
                       wanted);
    randgrid_prepared_close(prepared);
    assert_cuda(cudaFree(array));
    free(found);
    free(wanted);
}

TEST(boxes_of_every_generator) {
    seeded_dice dice = {15};
    for (uint32_t generator = 0; generator < RG_GENERATOR_COUNT; generator++) {
        const bool is_slow = rg_generators[generator]->has_slow_jumps;
        for (int round = 0; round < (is_slow ? ROUNDS / 40 : ROUNDS); round++) {
            const box_case given = random_box(&dice, generator, round % 8 ? 5000 : LONGEST / 4);
            assert_box_equals_cpu(&given, !is_slow && round % 2);
        }
    }
}

// Each of these boxes is filled as the whole dataset of another plan.
TEST(a_few_steps_of_many_paths) {
    static const uint64_t steps[][2] = {{0, 1}, {37, 1}, {38, 1}, {8, 16}, {5, 3}, {2, 40}};
    for (uint32_t round = 0; round < 6 * RG_LENGTH(steps); round++) {
        const uint64_t *wanted = steps[round / 6];
        box_case given = {.recipe = normal_rows(GENERATORS_OF_ROWS[round % 3], round / 3 % 2, 64),
                          .box = {.axes = 2,
                                  .start = {round, wanted[0]},
                                  .count = {LONG_FILL / wanted[1], wanted[1]}}};
        assert_ok(randgrid_recipe_set_shape(&given.recipe, 2, (uint64_t[]){1 << 30, 64}, NULL));
        given.array_bytes = given.box.count[0] * wanted[1] * value_bytes(&given.recipe);
        assert_box_equals_cpu(&given, round % 2);
    }
}

TEST(bridged_and_correlated_paths) {
    seeded_dice dice = {16};
    for (int round = 0; round < ROUNDS; round++) {
        const randgrid_recipe recipe = random_paths(&dice);
        assert_equals_cpu(&recipe, random_slice(&dice, &recipe, round % 16 ? 20000 : LONGEST));
        const box_case given = random_box_of_paths(&dice, round % 16 ? 3000 : LONGEST / 4);
        assert_box_equals_cpu(&given, round % 2);
    }
}

TEST(a_twisters_box_that_spans_several_slabs) {
    box_case given = {.recipe = rg_recipe_default(RANDGRID_MT19937, RANDGRID_BITS),
                      .box = {.axes = 2, .start = {0, 5}, .count = {2, 9}},
                      .array_bytes = sizeof(uint32_t[2][9])};
    assert_ok(randgrid_recipe_set_shape(&given.recipe, 2, (uint64_t[]){2, 1 << 25}, NULL));
    assert_box_equals_cpu(&given, false);
}

// The values come from the CPU, and the checksums from the xxHash library.
static void assert_stream_is_right(const randgrid_recipe *recipe, const rg_run_list *tiles,
                                   bool needs_values) {
    static double wanted[RG_TILE_VALUES];
    RG_PLAN(plan);
    assert_ok(rg_plan_make(recipe, &plan));
    const rg_stream_settings settings = {
        tiles, 2, needs_values, rg_checksum, rg_secret_of_checksums(), NULL};
    rg_tile_stream *stream;
    assert_ok(rg_gpu_stream_open(&plan, &settings, &stream));
    for (rg_run_walk walk = rg_run_list_walk(tiles, (rg_run){0, tiles->total}); walk.left > 0;) {
        rg_tile_batch batch;
        assert_ok(stream->next(stream, 1, &batch));
        for (const rg_tile *tile = batch.tiles; tile < batch.tiles + batch.count; tile++) {
            assert_int_equal(tile->range.first,
                             rg_run_walk_next_run(&walk, 1).first * RG_TILE_VALUES);
            assert_ok(randgrid_fill(recipe, tile->range.first, tile->range.count, (void *)wanted));
            if (needs_values)
                assert_same_values(recipe, tile->range, tile->values, wanted);
            assert_int_equal(tile->checksum,
                             rg_checksum(wanted, tile->range.count * value_bytes(recipe)));
        }
    }
    stream->close(stream);
}

// With a gap, a border between sets inside a tile, and a short last tile. The tiles are first close
// together, and then scattered.
TEST(a_stream_gives_its_tiles_in_order) {
    for (uint32_t round = 0; round < 4; round++) {
        const uint32_t generator = round % 2 ? RANDGRID_MTGP32_11213 : RANDGRID_MRG32K3A;
        const uint64_t last = round < 2 ? 18 : 60;
        rg_run runs[] = {{1, 4}, {last, 1}};
        randgrid_recipe recipe = rg_recipe_default(generator, RANDGRID_BITS);
        recipe.nb = 4;
        recipe.nt = 33;
        recipe.np = 4000 * last;
        assert_stream_is_right(&recipe, &(rg_run_list){.runs = runs, .length = 2, .total = 5},
                               round != 2);
    }
}

// XXH3 changes its ways at 240 bytes, at each stripe of 64 and at each block of 1,024. The kernel
// takes 64 blocks at a time.
TEST(checksums_equal_the_librarys_at_every_awkward_length) {
    static const uint64_t near[] = {0,
                                    16384,
                                    16640,
                                    32768,
                                    RG_TILE_VALUES,
                                    RG_TILE_VALUES + 60,
                                    UINT64_C(2) * RG_TILE_VALUES + 256};
    for (size_t k = 0; k < RG_LENGTH(near); k++)
        for (uint64_t count = k ? near[k] - 1 : 1; count <= (k ? near[k] + 1 : 540); count++) {
            randgrid_recipe recipe = rg_recipe_default(RANDGRID_PHILOX, RANDGRID_UNIFORM);
            recipe.type = RANDGRID_FLOAT32;
            recipe.np = count;
            rg_run all = {0, rg_divide_up(count, RG_TILE_VALUES)};
            const rg_run_list tiles = rg_run_list_of(&all);
            assert_stream_is_right(&recipe, &tiles, count % 2);
            recipe.type = RANDGRID_FLOAT64;
            if (k > 0 || count < 40)
                assert_stream_is_right(&recipe, &tiles, count % 2 == 0);
        }
}

TEST(plain_host_memory_is_refused) {
    const randgrid_recipe recipe = rg_recipe_default(RANDGRID_MRG32K3A, RANDGRID_UNIFORM);
    double value;
    assert_refused(randgrid_fill_device(&recipe, 0, 1, &value, NULL), RANDGRID_BAD_ARGUMENT,
                   "memory that the GPU can use");
    randgrid_prepared *prepared;
    assert_ok(randgrid_prepare_device(&recipe, &prepared));
    assert_refused(randgrid_prepared_fill(prepared, 0, 1, &value, NULL), RANDGRID_BAD_ARGUMENT,
                   "memory that the GPU can use");
    assert_refused(randgrid_prepared_fill(prepared, 1, 1, &value, NULL), RANDGRID_BAD_ARGUMENT,
                   "go past");
    assert_refused(randgrid_prepared_fill(NULL, 0, 1, &value, NULL), RANDGRID_BAD_ARGUMENT, "NULL");
    randgrid_prepared_close(prepared);
    randgrid_prepared_close(NULL);
}

// An argument is a pattern for the tests to run.
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_output),
        cmocka_unit_test(every_generator_in_awkward_shapes),
        cmocka_unit_test(long_sequences_are_cut_by_jumps_on_the_device),
        cmocka_unit_test(philox_by_every_method),
        cmocka_unit_test(sobol_by_every_method),
        cmocka_unit_test(long_fills_of_short_paths),
        cmocka_unit_test(mrg32k3a_by_every_method),
        cmocka_unit_test(long_fills_of_bridged_and_correlated_paths),
        cmocka_unit_test(the_most_factors),
        cmocka_unit_test(a_few_steps_of_many_paths),
        cmocka_unit_test(a_prepared_recipe_fills_any_range),
        cmocka_unit_test(boxes_of_every_generator),
        cmocka_unit_test(bridged_and_correlated_paths),
        cmocka_unit_test(a_twisters_box_that_spans_several_slabs),
        cmocka_unit_test(a_stream_gives_its_tiles_in_order),
        cmocka_unit_test(checksums_equal_the_librarys_at_every_awkward_length),
        cmocka_unit_test(plain_host_memory_is_refused),
    };
    exit_unless_there_is_a_gpu();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
