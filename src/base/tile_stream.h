// A stream hands out a list of tiles one at a time, while CPU threads or a GPU make the next ones.
#pragma once

#include <stdbool.h>

#include "base/layout.h"
#include "base/runs.h"

typedef struct {
    uint64_t number, checksum;
    rg_run range;
    const char *values; // valid until the next tile is taken
    bool differs; // A loop that compares tiles sets this if the stored values are not the same.
} rg_tile;

typedef struct {
    // The list must not be empty. It and the plan must outlive the stream.
    const rg_run_list *tiles;
    size_t threads;
    uint64_t (*checksum)(const void *values, size_t bytes);
} rg_stream_settings;

// Tiles come in the order of the list, unless several CPU threads make them with a generator that
// has slow jumps.
typedef struct rg_tile_stream rg_tile_stream;
struct rg_tile_stream {
    // Call this once for each tile of the list, and not again after it has failed.
    randgrid_status (*next)(rg_tile_stream *stream, rg_tile *tile);
    void (*close)(rg_tile_stream *stream);
};
