// The CPU's inner loops, called kernels. There is one set of them for each instruction set, and the
// set to use is chosen at run time.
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

// One word of each of MRG32k3a's two triples, in every lane. A word is held as word - (m - 1) / 2,
// because rounding to nearest then gives the exact residue.
typedef struct {
    alignas(64) double of[2][RG_GROUP];
} rg_mrg_words;

typedef struct {
    rg_mrg_words words[3]; // a ring buffer, which starts at `oldest`
    size_t oldest;
} rg_mrg_group;

// A jump on such words: word j of a triple becomes the sum over i of high[j][i] times word i's
// multiple of 2^16 and low[j][i] times its remainder, plus constant[j].
typedef struct {
    double high[6][3], low[6][3], constant[6];
} rg_mrg_matrix;

// The work for the stage's kernel: the same steps of some paths, which lie `pitch` values apart in
// both arrays. With a bridge, `normals` holds each path's first normal, then those of the subtree's
// ancestors, and then the subtree's own. Without a bridge, the normals are already in `values`.
typedef struct {
    const rg_stage *stage;
    rg_subtree tree;
    size_t paths, pitch;
    void *normals, *values;
} rg_stage_batch;

// Turns draws into values. `second` holds each value's second draw, and is read only at resolution
// 53.
typedef void rg_transform_loop(const rg_mapping *mapping, const uint32_t *first,
                               const uint32_t *second, size_t count, void *values);

typedef struct {
    const char *name;

    rg_transform_loop *transform;

    // Steps a group `count` times. Draw k of its lanes goes to the RG_GROUP words at draws +
    // places[k].
    void (*mrg_draw)(rg_mrg_group *group, const uint32_t *places, size_t count, uint32_t *draws);
    void (*mrg_skip)(const rg_mrg_group *from, const rg_mrg_matrix *matrix, rg_mrg_group *to);

    // Transposes `length` rows of RG_GROUP words into RG_GROUP rows of `length` words. `length`
    // must be at least 16.
    void (*transpose)(const uint32_t *rows, size_t length, uint32_t *columns);

    // `x` starts with a twister's N state words. This appends `count` more, rounded up to whole
    // vectors, and writes their tempered outputs to `draws`.
    void (*twist)(const rg_twister *twister, uint32_t *x, size_t count, uint32_t *draws);
    void (*unzip)(const uint32_t *pairs, size_t count, uint32_t *first, uint32_t *second);

    // Makes consecutive Philox blocks of one substream. It may write up to one vector more than is
    // asked for.
    void (*philox_along)(const rg_philox_keys *keys, uint64_t substream, uint64_t first_block,
                         size_t blocks, uint32_t *draws);

    // Makes one Philox block of each of `count` consecutive substreams, starting with the last.
    // Word w of each block goes to rows[w], for at least the first `words` words. The count is
    // rounded up to whole vectors.
    void (*philox_across)(const rg_philox_keys *keys, uint64_t first_substream, size_t count,
                          uint64_t block, uint32_t *const rows[4], int words);

    // Moves word k of each line to to[places[k] + line]. The number of lines is rounded up to whole
    // vectors. The last vector is written first, and each is written in the order of k.
    void (*scatter)(const uint32_t *from, size_t stride, size_t lines, size_t length,
                    const uint32_t *places, uint32_t *to);

    // Moves `count` Sobol coordinates, rounded up to whole vectors, to another point. `change` has
    // a bit for each column of direction numbers to be XORed in. `table` points at the first of the
    // dimensions.
    void (*sobol)(const rg_sobol_grid *grid, const uint32_t *table, uint32_t change, size_t count,
                  uint32_t *reversed, uint32_t *draws);

    void (*stage)(const rg_stage_batch *batch, bool single);
} rg_kernels;

// Returns the kernels of the instruction sets that this processor can run. Rank 0 is the best, and
// NULL follows the last.
const rg_kernels *rg_kernels_available(size_t rank);

// Chooses the kernels that RANDGRID_ISA names, or else the best.
randgrid_status rg_kernels_choose(const rg_kernels **kernels);

// Turns draws into values by searching a table, one value at a time. This serves the discrete
// distributions and a user's table.
// `vectors` is the instruction set's own transform loop, which is used to turn the draws into
// fractions first.
void rg_transform_by_search(rg_transform_loop *vectors, const rg_mapping *mapping,
                            const uint32_t *first, const uint32_t *second, size_t count,
                            void *values);
