// How a dataset is cut into tiles, parameter sets and ranks' shares.
#pragma once

#include <randgrid/randgrid.h>

#include "base/integers.h"
#include "recipe/recipe.h"

enum { RG_TILE_VALUES = 1 << 19 };

typedef struct {
    uint64_t first, count;
} rg_run;

static inline uint64_t rg_run_end(rg_run run) { return run.first + run.count; }

static inline rg_run rg_overlap(rg_run a, rg_run b) {
    const uint64_t first = rg_larger(a.first, b.first);
    return (rg_run){first, rg_larger(first, rg_smaller(rg_run_end(a), rg_run_end(b))) - first};
}

// Part `part` of 0..total-1 cut into `parts`: the items k with floor(k * parts / total) = part.
rg_run rg_even_part(uint64_t total, uint64_t part, uint64_t parts);

static inline uint64_t rg_tile_count(const randgrid_recipe *recipe) {
    return rg_divide_up(rg_value_count(recipe), RG_TILE_VALUES);
}

static inline size_t rg_tile_bytes(const randgrid_recipe *recipe) {
    return rg_smaller(rg_value_count(recipe), RG_TILE_VALUES) * rg_value_bytes(recipe);
}

rg_run rg_values_of_tiles(const randgrid_recipe *recipe, rg_run tiles);

static inline rg_run rg_values_of_tile(const randgrid_recipe *recipe, uint64_t tile) {
    return rg_values_of_tiles(recipe, (rg_run){tile, 1});
}

rg_run rg_values_of_blocks(const randgrid_recipe *recipe, rg_run blocks);

// The blocks that a non-empty run of values touches.
rg_run rg_blocks_of_values(const randgrid_recipe *recipe, rg_run values);

// A twister recipe's sequences, counted from 0: one per parameter set, and one for MT19937.
uint32_t rg_sequence_of_value(const randgrid_recipe *recipe, uint64_t index);
rg_run rg_values_of_sequence(const randgrid_recipe *recipe, uint32_t sequence);

// A rank's tiles: an even part or, with `by_set`, those that start in the set of its number.
rg_run rg_tiles_of_rank(const randgrid_recipe *recipe, bool by_set, uint64_t rank, uint64_t ranks);
