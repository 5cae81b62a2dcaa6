// How a dataset's values are stored, and cut into blocks and tiles.
#pragma once

#include <stddef.h>

#include "base/run.h"

enum { RG_TILE_VALUES = 1 << 19, RG_MAX_NT = 65536 };
#define RG_MAX_VALUES (UINT64_C(1) << 60)

// Point n of thread t in block b is value t + nt*n + nt*np*b.
typedef struct {
    uint64_t nb, nt, np;
    size_t value_bytes;
} rg_layout;

static inline uint64_t rg_value_count(const rg_layout *layout) {
    return layout->nb * layout->nt * layout->np;
}

static inline uint64_t rg_dataset_bytes(const rg_layout *layout) {
    return rg_value_count(layout) * layout->value_bytes;
}

static inline uint64_t rg_tile_count(const rg_layout *layout) {
    return rg_divide_up(rg_value_count(layout), RG_TILE_VALUES);
}

// Of the longest tile.
static inline size_t rg_tile_bytes(const rg_layout *layout) {
    return rg_smaller(rg_value_count(layout), RG_TILE_VALUES) * layout->value_bytes;
}

rg_run rg_values_of_tiles(const rg_layout *layout, rg_run tiles);

static inline rg_run rg_values_of_tile(const rg_layout *layout, uint64_t tile) {
    return rg_values_of_tiles(layout, (rg_run){tile, 1});
}

rg_run rg_values_of_blocks(const rg_layout *layout, rg_run blocks);

// The blocks that a non-empty run of values touches.
rg_run rg_blocks_of_values(const rg_layout *layout, rg_run values);

// The tiles whose first value is in the blocks.
rg_run rg_tiles_starting_in_blocks(const rg_layout *layout, rg_run blocks);
