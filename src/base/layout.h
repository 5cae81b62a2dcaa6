// How a dataset's values are stored, and cut into blocks and tiles.
#pragma once

#include <randgrid/randgrid.h>

#include "base/runs.h"

enum { RG_TILE_VALUES = 1 << 19, RG_MAX_NT = 65536 };
#define RG_MAX_VALUES (UINT64_C(1) << 60)

// Point n of thread t in block b is value t + nt*n + nt*np*b.
typedef struct {
    uint64_t nb, nt, np;
    size_t value_bytes;
} rg_layout;

// A value's path, which is t + nt*b, and its point within that path. Applied to the step of a box's
// axis, rg_place_of() gives how many paths and points that step moves by.
typedef struct {
    uint64_t path, point;
} rg_place;

static inline rg_place rg_place_of(const rg_layout *layout, uint64_t index) {
    const uint64_t row = index / layout->nt;
    return (rg_place){row / layout->np * layout->nt + index % layout->nt, row % layout->np};
}

// The axes by which users index the stored values, in C order.
typedef struct {
    int count;
    uint64_t lengths[RANDGRID_MOST_AXES];
} rg_axes;

// Returns the number of stored values from one index of an axis to the next.
static inline uint64_t rg_axis_step(const rg_axes *axes, int axis) {
    uint64_t step = 1;
    while (++axis < axes->count)
        step *= axes->lengths[axis];
    return step;
}

static inline uint64_t rg_value_count(const rg_layout *layout) {
    return layout->nb * layout->nt * layout->np;
}

static inline uint64_t rg_dataset_bytes(const rg_layout *layout) {
    return rg_value_count(layout) * layout->value_bytes;
}

static inline uint64_t rg_tile_count(const rg_layout *layout) {
    return rg_divide_up(rg_value_count(layout), RG_TILE_VALUES);
}

// Returns the bytes of a full tile, or of the whole dataset if that is smaller.
static inline size_t rg_tile_bytes(const rg_layout *layout) {
    return rg_min_u64(rg_value_count(layout), RG_TILE_VALUES) * layout->value_bytes;
}

rg_run rg_values_of_tiles(const rg_layout *layout, rg_run tiles);

static inline rg_run rg_values_of_tile(const rg_layout *layout, uint64_t tile) {
    return rg_values_of_tiles(layout, (rg_run){tile, 1});
}

rg_run rg_values_of_blocks(const rg_layout *layout, rg_run blocks);

// Returns the blocks that a run of values touches. The run must not be empty.
rg_run rg_blocks_of_values(const rg_layout *layout, rg_run values);

// Returns the tiles whose first value lies in the given blocks.
rg_run rg_tiles_starting_in_blocks(const rg_layout *layout, rg_run blocks);
