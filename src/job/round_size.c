#include "job/round_size.h"

// The share of its weight that a time keeps at each later round.
static const double MEMORY = 1 - 1.0 / 256;

// A larger size must be this much quicker to be preferred, since it takes more memory.
static const double LEAST_GAIN = 1.1;

// A request to stop is met only between rounds, so a round should take no longer than this.
static const double LONGEST_SECONDS = 2;

rg_round_sizer rg_round_sizer_of(const rg_layout *layout) {
    const size_t most = rg_tiles_that_fit(layout, RG_BATCH_BYTES, UINT64_MAX);
    return (rg_round_sizer){{{.tiles = 1}, {.tiles = most / 4}, {.tiles = most}}};
}

void rg_round_sizer_record(rg_round_sizer *sizer, double tiles, double seconds) {
    rg_round_size *nearest = sizer->sizes;
    for (rg_round_size *size = sizer->sizes; size < sizer->sizes + RG_ROUND_SIZES; size++) {
        size->rounds *= MEMORY;
        size->tiles_written *= MEMORY;
        size->seconds *= MEMORY;
        if (2 * tiles > (double)size->tiles)
            nearest = size;
    }
    // A round that took too long outweighs all the earlier ones of its size, which is then given up
    // at once.
    if (seconds > LONGEST_SECONDS && nearest->tiles > 1)
        *nearest = (rg_round_size){nearest->tiles, 1, tiles, seconds};
    nearest->rounds += 1;
    nearest->tiles_written += tiles;
    nearest->seconds += seconds;
}

// Eight rounds of one tile are enough to judge that size, and two of any other.
static bool is_known(const rg_round_size *size) {
    return size->rounds > (size->tiles == 1 ? 7.5 : 1.5);
}

static double seconds_per_tile(const rg_round_size *size) {
    return size->seconds / size->tiles_written;
}

// Whether a round of `tiles` would end soon enough, at the rate that a size has had.
static bool would_be_short(const rg_round_size *size, size_t tiles) {
    return seconds_per_tile(size) * (double)tiles <= LONGEST_SECONDS;
}

size_t rg_next_round_tiles(const rg_round_sizer *sizer) {
    const rg_round_size *first = sizer->sizes;
    const rg_round_size *last = first + RG_ROUND_SIZES - 1;
    const rg_round_size *best = first;
    for (const rg_round_size *size = first + 1; size <= last; size++)
        if (is_known(size) && would_be_short(size, size->tiles) &&
            LEAST_GAIN * seconds_per_tile(size) < seconds_per_tile(best))
            best = size;
    if (!is_known(best))
        return best->tiles;
    if (best < last && !is_known(best + 1) && would_be_short(best, best[1].tiles))
        return best[1].tiles;
    return best > first && !is_known(best - 1) ? best[-1].tiles : best->tiles;
}
