// A source gives a generator's uniforms in storage order, a cache-sized window at a time.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "cpu/lines.h"

typedef struct rg_source rg_source;

struct rg_source {
    const rg_kernels *kernels;
    rg_run window; // the values whose uniforms are in the window
    uint32_t *uniforms;

    // Moves the window to hold value `index`. That is quickest for the value just past the window.
    randgrid_status (*move)(rg_source *source, uint64_t index);

    // Optional. It writes up to `count` of the uniforms that follow the window straight to the
    // caller's array, and returns how many it wrote. It leaves an empty window just after them.
    size_t (*pass)(rg_source *source, size_t count, uint32_t *uniforms);
};

typedef struct {
    // Makes a source as one allocation, which free() releases. It returns NULL if there is no
    // memory.
    rg_source *(*open)(const rg_plan *plan, const rg_kernels *kernels);

    // Optional. Draws a box whose lines are along paths, and no longer than RG_LONGEST_LINE.
    void (*draw_lines)(rg_line_batch *batch);

    // A family that has `draw_lines` has these too. `suits_column` says whether a column of `paths`
    // paths, `path_step` apart, is better drawn by `draw_column` than line by line.
    bool (*suits_column)(const rg_plan *plan, uint64_t paths, uint64_t path_step);
    void (*draw_column)(rg_line_batch *batch, const rg_column *column);
} rg_cpu_family;

#define RG_DECLARE_CPU_FAMILY(family) extern const rg_cpu_family rg_##family##_cpu;
RG_FAMILIES(RG_DECLARE_CPU_FAMILY)

static inline void *rg_source_memory(size_t bytes) {
    const size_t rounded = rg_round_up(bytes, 64);
    void *memory = aligned_alloc(64, rounded);
    return memory ? memset(memory, 0, rounded) : NULL;
}
