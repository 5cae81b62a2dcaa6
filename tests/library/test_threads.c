// The library's threads, and its callers'. tests/run.sh also runs this under ThreadSanitizer.
#include "base/threads.h"
#include "cpu/tiles.h"
#include "support/cases.h"
#include "support/testing.h"

enum { THREADS = 3, TILES = 9 };
static rg_run runs[] = {{0, 5}, {7, 4}};
static const rg_run_list tiles = {.runs = runs, .length = 2, .total = TILES};

static randgrid_recipe eleven_tiles(uint32_t generator) {
    randgrid_recipe recipe = rg_recipe_default(generator, RANDGRID_BITS);
    recipe.nb = 300;
    recipe.nt = 7;
    recipe.np = 2600;
    if (rg_field_applies(rg_field_named("sets"), &recipe))
        recipe.sets = 3;
    return recipe;
}

static uint64_t first_and_last(const void *values, size_t bytes) {
    const uint32_t *words = values;
    return (uint64_t)words[0] << 32 | words[bytes / 4 - 1];
}

static rg_tile_stream *stream_of(const rg_plan *plan, size_t threads) {
    const rg_stream_settings settings = {
        .tiles = &tiles, .threads = threads, .needs_values = true, .checksum = first_and_last};
    rg_tile_stream *stream;
    assert_ok(rg_cpu_stream_open(plan, rg_kernels_available(0), &settings, &stream));
    return stream;
}

TEST(a_stream_gives_each_tile_once_for_every_generator) {
    static uint32_t wanted[RG_TILE_VALUES];
    for (uint32_t generator = 0; generator < RG_GENERATOR_COUNT; generator++) {
        const randgrid_recipe recipe = eleven_tiles(generator);
        const rg_plan plan = plan_of(&recipe);
        rg_tile_stream *stream = stream_of(&plan, THREADS);
        uint32_t seen = 0;
        for (size_t taken = 0; taken < TILES;) {
            rg_tile_batch batch;
            assert_ok(stream->next(stream, generator % 2 ? 1 : 8, &batch));
            for (size_t k = 0; k < batch.count; k++, taken++) {
                const rg_tile tile = batch.tiles[k];
                assert_true(plan.generator->has_slow_jumps || seen >> tile.number == 0);
                seen |= 1U << tile.number;
                assert_ptr_equal(tile.values, batch.tiles->values + k * sizeof wanted);
                assert_ok(randgrid_fill(&recipe, tile.range.first, tile.range.count, wanted));
                assert_same_values(&recipe, tile.range, tile.values, wanted);
                assert_int_equal(tile.checksum, first_and_last(wanted, tile.range.count * 4));
            }
        }
        assert_int_equal(seen, 0x79f);
        stream->close(stream);
    }
}

TEST(a_stream_can_be_closed_or_stopped_at_any_point) {
    static atomic_bool stop;
    rg_set_stop_flag(&stop);
    for (int round = 0; round < 12; round++) {
        const randgrid_recipe recipe =
            eleven_tiles(round % 2 ? RANDGRID_MT19937 : RANDGRID_MRG32K3A);
        const rg_plan plan = plan_of(&recipe);
        rg_tile_batch batch;
        stop = false;
        rg_tile_stream *stream = stream_of(&plan, 2);
        for (int taken = 0; taken < round % 3; taken++)
            assert_ok(stream->next(stream, 1, &batch));
        stop = round >= 6;
        if (stop)
            assert_int_equal(stream->next(stream, 1, &batch), RG_STOPPED);
        stream->close(stream);
    }
    rg_set_stop_flag(NULL);
}

static randgrid_status fail_at_tile_8(void *unused, const rg_tile_turn *turn) {
    (void)unused;
    return turn->tile == 8 ? RG_FAILURE("tile 8 failed") : RANDGRID_OK;
}

TEST(any_workers_failure_comes_back_with_its_message) {
    const randgrid_recipe recipe = eleven_tiles(RANDGRID_MT19937);
    const rg_plan plan = plan_of(&recipe);
    for (int round = 0; round < 20; round++) {
        rg_set_error("an earlier message");
        const rg_cpu_tile_loop loop = {&plan,   rg_kernels_available(0), &tiles,
                                       THREADS, fail_at_tile_8,          NULL};
        assert_refused(rg_cpu_each_tile(&loop), RG_FAILED, "tile 8 failed");
    }
}

enum { FAR_VALUES = 3000 };
static uint32_t far_words[THREADS + 1][FAR_VALUES];

static randgrid_status fill_far_on(void *generator, size_t k) {
    randgrid_recipe recipe = rg_recipe_default(*(uint32_t *)generator, RANDGRID_BITS);
    recipe.nb = 2;
    recipe.np = FAR_VALUES;
    recipe.offset = 1 << 30;
    return randgrid_fill(&recipe, 0, FAR_VALUES, far_words[k]);
}

TEST(callers_may_race_to_open_any_generator) {
    for (uint32_t generator = 0; generator < RG_GENERATOR_COUNT; generator++) {
        assert_ok(rg_parallel(THREADS, THREADS, fill_far_on, &generator));
        assert_ok(fill_far_on(&generator, THREADS));
        for (int k = 0; k < THREADS; k++)
            assert_memory_equal(far_words[k], far_words[THREADS], sizeof *far_words);
    }
}

enum { SHARED_VALUES = 1 << 14 };

typedef struct {
    randgrid_cursor *cursor;
    const double *wanted;
    atomic_bool has_been_refused, has_gone_wrong;
} shared_cursor;

static void *fill_until_refused(void *context) {
    shared_cursor *self = context;
    double *values = malloc(SHARED_VALUES * sizeof *values);
    for (int round = 0; round < 1000000 && !self->has_been_refused; round++) {
        if (randgrid_cursor_fill(self->cursor, 0, SHARED_VALUES, values) != RANDGRID_OK)
            self->has_been_refused = strstr(randgrid_last_error(), "another thread") != NULL;
        else if (memcmp((void *)values, (const void *)self->wanted,
                        SHARED_VALUES * sizeof *values) != 0)
            self->has_gone_wrong = true;
    }
    free(values);
    return NULL;
}

TEST(a_second_thread_on_one_cursor_gets_an_error_and_spoils_nothing) {
    static double wanted[SHARED_VALUES];
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_MRG32K3A, RANDGRID_NORMAL);
    recipe.np = SHARED_VALUES;
    shared_cursor shared = {.wanted = wanted};
    pthread_t other;
    assert_ok(randgrid_fill(&recipe, 0, SHARED_VALUES, wanted));
    assert_ok(randgrid_cursor_open(&recipe, &shared.cursor));
    assert_int_equal(pthread_create(&other, NULL, fill_until_refused, &shared), 0);
    fill_until_refused(&shared);
    pthread_join(other, NULL);
    randgrid_cursor_close(shared.cursor);
    assert_true(shared.has_been_refused && !shared.has_gone_wrong);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_thread_on_one_cursor_gets_an_error_and_spoils_nothing),
        cmocka_unit_test(callers_may_race_to_open_any_generator),
        cmocka_unit_test(a_stream_gives_each_tile_once_for_every_generator),
        cmocka_unit_test(a_stream_can_be_closed_or_stopped_at_any_point),
        cmocka_unit_test(any_workers_failure_comes_back_with_its_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
