// The inner loops. isa_kernels.c is compiled once per instruction set, and one is chosen at run
// time.
#pragma once

#include <stdalign.h>

#include <randgrid/randgrid.h>

#include "maths/bridge.h"
#include "maths/philox.h"
#include "maths/sobol.h"
#include "maths/twister.h"

// A group is this many MRG32k3a states, stepped together. Loops may read and write this many
// words past the end of a buffer of draws.
enum { RG_GROUP = 32 };

// One word of each triple in every lane. It is held as word - (m - 1) / 2, for which rounding to
// nearest gives the exact residue.
typedef struct {
    alignas(64) double of[2][RG_GROUP];
} rg_mrg_words;

typedef struct {
    rg_mrg_words words[3]; // a ring
    size_t oldest;
} rg_mrg_group;

// A jump on such words: word j of a triple becomes the sum over i of high[j][i] times word i's
// multiple of 2^16 and low[j][i] times its remainder, plus constant[j].
typedef struct {
    double high[6][3], low[6][3], constant[6];
} rg_mrg_matrix;

// The same steps of some paths, which lie `pitch` values apart in both arrays. A bridge's normals
// are the first, those of the subtree's ancestors, and then its own. With no bridge, they are
// already in the values' place.
typedef struct {
    const rg_stage *stage;
    rg_subtree tree;
    size_t paths, pitch;
    void *normals, *values;
} rg_stage_batch;

// `second` is read only at resolution 53.
typedef void rg_transform_loop(const rg_mapping *mapping, const uint32_t *first,
                               const uint32_t *second, size_t count, void *values);

typedef struct {
    const char *name;

    rg_transform_loop *transform;

    // Draw k of the group's lanes goes to the RG_GROUP words at draws + places[k].
    void (*mrg_draw)(rg_mrg_group *group, const uint32_t *places, size_t count, uint32_t *draws);
    void (*mrg_skip)(const rg_mrg_group *from, const rg_mrg_matrix *matrix, rg_mrg_group *to);

    // From `length` rows of RG_GROUP words to RG_GROUP rows of `length`, which is at least 16.
    void (*transpose)(const uint32_t *rows, size_t length, uint32_t *columns);

    // Given x[0..N), appends `count` words, rounded up to whole vectors, and gives their outputs.
    void (*twist)(const rg_twister *twister, uint32_t *x, size_t count, uint32_t *draws);
    void (*unzip)(const uint32_t *pairs, size_t count, uint32_t *first, uint32_t *second);

    // Consecutive blocks of one substream, and up to a vector's worth more.
    void (*philox_along)(const rg_philox_keys *keys, uint64_t substream, uint64_t first_block,
                         size_t blocks, uint32_t *draws);

    // One block of each of `count` substreams, last first: at least its first `words` words, each
    // to its row. The count is rounded up to whole vectors.
    void (*philox_across)(const rg_philox_keys *keys, uint64_t first_substream, size_t count,
                          uint64_t block, uint32_t *const rows[4], int words);

    // Word k of each line goes to to[places[k] + line]. The lines are rounded up to whole vectors,
    // which are written last first, and each in the order of k.
    void (*scatter)(const uint32_t *from, size_t stride, size_t lines, size_t length,
                    const uint32_t *places, uint32_t *to);

    // Moves `count` coordinates, rounded up to whole vectors, on by the columns in `change`.
    // `table` is at the first of those dimensions.
    void (*sobol)(const rg_sobol_grid *grid, const uint32_t *table, uint32_t change, size_t count,
                  uint32_t *reversed, uint32_t *draws);

    void (*stage)(const rg_stage_batch *batch, bool single);
} rg_kernels;

// The instruction sets that this processor can run, best first, then NULL.
const rg_kernels *rg_kernels_available(size_t rank);

// The one that RANDGRID_ISA names, or else the best.
randgrid_status rg_kernels_choose(const rg_kernels **kernels);
