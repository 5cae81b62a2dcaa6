// A stream hands out a list of tiles in batches. While the caller uses one batch, CPU threads or a
// GPU make the next.
#pragma once

#include <stdbool.h>

#include "base/layout.h"
#include "base/runs.h"

// A batch has room for this much, which is also the most that a rank writes at once.
enum {
    RG_BATCH_BYTES = 64 << 20,
    RG_MAX_BATCH_TILES = RG_BATCH_BYTES / sizeof(float) / RG_TILE_VALUES
};

typedef struct {
    uint64_t number, checksum;
    rg_run range;
    const char *values; // valid until the next batch is taken
    bool differs; // A loop that compares tiles sets this if the stored values are not the same.
} rg_tile;

// Some tiles whose values start a whole tile's length apart in memory.
typedef struct {
    rg_tile *tiles;
    size_t count;
} rg_tile_batch;

// The bytes with which XXH3 mixes its input. A GPU needs them to compute checksums itself.
typedef struct {
    unsigned char bytes[192];
} rg_checksum_secret;

typedef struct rg_tile_stream rg_tile_stream;

typedef struct {
    // The list must not be empty. It and the plan must outlive the stream.
    const rg_run_list *tiles;
    size_t threads;
    bool needs_values; // If this is false, a GPU's tiles have only their checksums.
    uint64_t (*checksum)(const void *values, size_t bytes);
    rg_checksum_secret secret;
    // NULL, or a stream of the same back end that has given all its tiles. Opening the new stream
    // closes it, even after a failure. A GPU reuses its pinned memory, which is slow to allocate.
    rg_tile_stream *finished;
} rg_stream_settings;

// Tiles come in the order of the list, unless several CPU threads make them with a generator that
// has slow jumps.
struct rg_tile_stream {
    // Gives a batch of at least one tile. Do not call it after the last tile, or after it has
    // failed. The caller means to use `at_once` tiles at a time, so later batches hold a multiple
    // of that where they can.
    randgrid_status (*next)(rg_tile_stream *stream, size_t at_once, rg_tile_batch *batch);
    void (*close)(rg_tile_stream *stream);
};

// Returns how many tiles fit in `bytes`, or how many there are if that is fewer.
static inline size_t rg_tiles_that_fit(const rg_layout *layout, size_t bytes, uint64_t tiles) {
    return rg_max_u64(1, rg_min_u64(tiles, bytes / (RG_TILE_VALUES * layout->value_bytes)));
}

// Shortens a batch of `count` tiles, which starts at a walk's next tile, so that it ends at a
// multiple of `at_once`. The writes of later batches then cover whole stripes of a parallel file
// system.
static inline size_t rg_aligned_batch(rg_run_walk walk, size_t count, size_t at_once) {
    if (count >= walk.left)
        return walk.left;
    const size_t excess = (rg_run_walk_next_run(&walk, 1).first + count) % at_once;
    return excess < count ? count - excess : count;
}

// Adds a run of tiles to a batch whose memory starts at `values`, which may be NULL.
static inline void rg_batch_add(rg_tile_batch *batch, const rg_layout *layout, rg_run tiles,
                                const char *values) {
    for (uint64_t number = tiles.first; number < rg_run_end(tiles); number++, batch->count++)
        batch->tiles[batch->count] =
            (rg_tile){.number = number,
                      .range = rg_values_of_tile(layout, number),
                      .values = values ? values + batch->count * rg_tile_bytes(layout) : NULL};
}
