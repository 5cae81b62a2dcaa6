// The stage that makes paths of standard normals: a Brownian bridge, then correlation, then
// scaling.
//
// The bridge works on increments, which keeps float32 accurate. Normal 0 gives the whole path's,
// and each later one splits a span's increment between its halves. Spans are split breadth first,
// so they form a tree whose levels are full but for the last. Node i of level d takes normal 2^d +
// i; on the last level only the spans of two steps take one. The normals of a subtree are thus one
// run on each level, and any subtree can be made alone, from those and one normal for each
// ancestor.
//
// With the user's own times, a span's increment is divided by the root of its duration, so that it
// is a standard normal. A split then rotates that and the new normal into the two halves. Taking
// the left half from the whole would lose the digits of a very short right half.
#pragma once

#include "table.h"

enum { RG_MAX_FACTORS = 1024, RG_MAX_BRIDGED_STEPS = 1 << 16 };

// This many zeros follow the Cholesky factor, so that whole vectors can be read from its last
// column.
enum { RG_FACTOR_PADDING = 32 };

// The left half gets share * (the span's increment) + spread * (the normal). The right half gets
// the rest or, with times, spread * (the increment) - share * (the normal). Split 0 has only its
// spread. A GPU reads the two steps and the two floats in one instruction.
typedef struct __attribute__((aligned(16))) {
    uint32_t left, middle;
    float sharef, spreadf;
    double share, spread;
} rg_split;

// The table holds one split for each step of a bridge. From `plane_bytes` on, it holds any Cholesky
// factor, in the values' type and column after column.
typedef struct {
    uint64_t steps;
    uint32_t factors; // 0 if there is no stage
    bool has_bridge, has_correlation, has_times;
    uint32_t last_level; // floor(log2 steps)
    rg_scaling scaling;
    rg_table table;
} rg_stage;

// A subtree: node `node` of `level`, which spans some steps.
typedef struct {
    uint32_t level, node, first_step, steps;
} rg_subtree;

typedef struct {
    uint32_t first, count;
} rg_normals;

// Returns the left or the right half of a subtree.
RG_INLINE rg_subtree rg_half_of(rg_subtree tree, bool is_right) {
    const uint32_t left = tree.steps / 2;
    const rg_subtree half = {tree.level + 1, 2 * tree.node + is_right,
                             tree.first_step + (is_right ? left : 0),
                             is_right ? tree.steps - left : left};
    return half;
}

// Returns the normals that a subtree takes on one level. On a level above its own that is the
// single normal of its ancestor.
RG_INLINE rg_normals rg_normals_of(const rg_stage *stage, rg_subtree tree, uint32_t level) {
    const bool is_ancestor = level < tree.level;
    const uint32_t node =
        is_ancestor ? tree.node >> (tree.level - level) : tree.node << (level - tree.level);
    const uint32_t nodes = is_ancestor ? 1 : 1U << (level - tree.level);
    const bool is_last = level == stage->last_level;
    const rg_normals normals = {(1U << level) + (is_last ? tree.first_step - node : node),
                                is_last ? tree.steps - nodes : nodes};
    return normals;
}
