// The choice of a round's size, on models of file systems. No clock is read.
#include "job/round_size.h"
#include "support/cases.h"
#include "support/testing.h"

typedef double round_seconds(seeded_dice *dice, size_t tiles);

typedef struct {
    double seconds, longest_round;
    uint64_t tiles_in_rounds_of[RG_MAX_BATCH_TILES + 1];
} outcome;

// The tiles have 4 MiB.
static outcome write_tiles(rg_round_sizer *sizer, round_seconds *model, uint64_t tiles,
                           uint64_t seed) {
    seeded_dice dice = {seed};
    outcome found = {0};
    for (uint64_t done = 0; done < tiles;) {
        const size_t size = rg_next_round_tiles(sizer);
        const double seconds = model(&dice, size);
        rg_round_sizer_record(sizer, (double)size, seconds);
        found.seconds += seconds;
        found.longest_round = seconds > found.longest_round ? seconds : found.longest_round;
        found.tiles_in_rounds_of[size] += size;
        done += size;
    }
    return found;
}

static rg_round_sizer new_sizer(void) {
    return rg_round_sizer_of(&(rg_layout){1 << 20, 1, 1 << 20, sizeof(double)});
}

static double local_disk(seeded_dice *dice, size_t tiles) {
    return (double)tiles * (tiles == 1 ? 0.004 : 0.005) *
           (0.9 + (double)roll_below(dice, 200) / 1000);
}

// Each of eight ranks waits 10 ms, or one time in twenty 200 ms.
static double uneven_server(seeded_dice *dice, size_t tiles) {
    bool is_delayed = false;
    for (int rank = 0; rank < 8; rank++)
        is_delayed |= roll_below(dice, 20) == 0;
    return (is_delayed ? 0.2 : 0.01) + 0.001 * (double)tiles;
}

static double overloaded_server(seeded_dice *dice, size_t tiles) {
    (void)dice;
    return 0.1 + 0.3 * (double)tiles;
}

TEST(a_local_disk_keeps_to_single_tiles) {
    rg_round_sizer sizer = new_sizer();
    const outcome found = write_tiles(&sizer, local_disk, 10000, 1);
    assert_true(found.tiles_in_rounds_of[1] > 9000);
    assert_int_equal(found.tiles_in_rounds_of[16], 0);
}

// With single tiles these 128 would take 9.6 seconds on average.
TEST(an_uneven_server_soon_gets_large_rounds) {
    double total = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        rg_round_sizer sizer = new_sizer();
        total += write_tiles(&sizer, uneven_server, 128, seed).seconds;
        assert_true(write_tiles(&sizer, uneven_server, 10000, seed + 100).tiles_in_rounds_of[16] >
                    8000);
    }
    assert_true(total / 100 < 2.5);
}

TEST(rounds_stay_short_enough_for_a_signal_to_be_met) {
    rg_round_sizer sizer = new_sizer();
    const outcome found = write_tiles(&sizer, overloaded_server, 2000, 1);
    assert_true(found.tiles_in_rounds_of[4] > 1500);
    assert_true(found.longest_round <= 2);
}

TEST(the_size_follows_a_file_system_that_changes) {
    rg_round_sizer sizer = new_sizer();
    write_tiles(&sizer, local_disk, 3000, 1);
    assert_true(write_tiles(&sizer, uneven_server, 5000, 2).tiles_in_rounds_of[16] > 3000);
    assert_true(write_tiles(&sizer, overloaded_server, 200, 3).tiles_in_rounds_of[16] <= 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_local_disk_keeps_to_single_tiles),
        cmocka_unit_test(an_uneven_server_soon_gets_large_rounds),
        cmocka_unit_test(rounds_stay_short_enough_for_a_signal_to_be_met),
        cmocka_unit_test(the_size_follows_a_file_system_that_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
