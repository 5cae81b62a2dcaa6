// A source gives a generator's draws in storage order, a cache-sized window at a time.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/layout.h"
#include "cpu/kernels.h"
#include "generators/mrg_skip.h"

typedef struct rg_source rg_source;

struct rg_source {
    const rg_kernels *kernels;
    rg_run window;            // the values whose draws are at hand
    uint32_t *first, *second; // each value's first draw and, at resolution 53, its second

    // Moves the window to hold value `index`. That is quickest for the value just past the window.
    randgrid_status (*move)(rg_source *source, uint64_t index);

    // Optional, for one draw per value. Writes some of the `count` draws that follow the window
    // straight to `draws`, leaves an empty window after them, and gives their number.
    size_t (*pass)(rg_source *source, size_t count, uint32_t *draws);
};

// A source is one allocation, which free() releases. These give NULL when out of memory.
rg_source *rg_twister_source(const randgrid_recipe *recipe, const rg_kernels *kernels);
rg_source *rg_mrg_wide_source(const rg_mrg_grid *grid, const rg_kernels *kernels);
rg_source *rg_mrg_panel_source(const rg_mrg_grid *grid, const rg_kernels *kernels);

// Time per value for a shape, in units of one vectorised draw.
double rg_mrg_wide_cost(const rg_mrg_grid *grid);
double rg_mrg_panel_cost(const rg_mrg_grid *grid);

static inline void *rg_source_memory(size_t bytes) {
    const size_t rounded = rg_round_up(bytes, 64);
    void *memory = aligned_alloc(64, rounded);
    return memory ? memset(memory, 0, rounded) : NULL;
}
