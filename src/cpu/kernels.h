// The CPU's inner loops, called kernels. There is one set of them for each instruction set, and the
// set to use is chosen at run time.
//
// Values are made in two steps. A generator's kernel makes each value's "uniform", and a transform
// turns the uniforms into values. Where a value takes one draw, its uniform is that draw, in one
// word. At resolution 53 a value takes two draws, and its uniform is their fraction u, which is a
// double and takes two words. So a uniform always has as many words as its value has draws.
#pragma once

#include <stdalign.h>

#include <randgrid/randgrid.h>

#include "maths/bridge.h"
#include "maths/philox.h"
#include "maths/sobol.h"
#include "maths/twister.h"

// A group is this many MRG32k3a states, stepped together. Loops may read and write this many
// uniforms past the end of a buffer.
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

// A linear combination of three such words of one component. It is the sum over i of high[i] times
// word i's multiple of 2^16 and low[i] times its remainder, plus the constant.
typedef struct {
    double high[3], low[3], constant;
} rg_mrg_combination;

// A jump: word j of component c becomes the combination rows[c][j].
typedef struct {
    rg_mrg_combination rows[2][3];
} rg_mrg_matrix;

// Words as their multiples of 2^16 and their remainders.
typedef struct {
    rg_mrg_words high, low;
} rg_mrg_split_words;

// A leaper makes uniforms that lie far apart in the sequence, at equal distances. It does not skip
// whole states. Words at equal distances obey a recurrence of order 3, as adjacent words do, though
// with other multipliers. So for each draw of a uniform it keeps a ring buffer, which has the words
// of the next three uniforms of each lane.
typedef struct {
    rg_mrg_split_words rings[2][3];
    size_t oldest;
    rg_mrg_combination recurrences[2]; // for the two components
} rg_mrg_leaper;

// The same consecutive Philox blocks of each of some consecutive substreams.
typedef struct {
    uint64_t first_substream, first_block;
    size_t substreams, blocks;
    // At resolution 53 this is 2, and words 0 and 1 of a block, like words 2 and 3, make a uniform.
    size_t uniform_words;
} rg_philox_blocks;

// A matrix of uniforms in memory. Its rows are `pitch` words apart.
typedef struct {
    const uint32_t *uniforms;
    size_t rows, columns, pitch, uniform_words;
} rg_uniform_matrix;

// The work for the stage's kernel: the same steps of some paths. Those paths lie `normals_pitch`
// values apart in `normals`. With a bridge, each has its first normal, then those of the subtree's
// ancestors, and then the subtree's own. `spare` is a second array of the same size. `factors` is
// the number of values in a step. It may differ from the stage's own if there is no correlation.
typedef struct {
    const rg_stage *stage;
    rg_subtree tree;
    size_t paths, factors, normals_pitch;
    void *normals, *spare;
} rg_stage_batch;

enum { RG_QUANTILE_BATCH = 64 };

// The arguments of a quantile function for some elements, all within their ranges.
typedef struct {
    double u[RG_QUANTILE_BATCH], first[RG_QUANTILE_BATCH], second[RG_QUANTILE_BATCH];
    size_t count;
} rg_quantile_batch;

// Turns uniforms into values.
typedef void rg_transform_loop(const rg_mapping *mapping, const uint32_t *uniforms, size_t count,
                               void *values);

typedef struct {
    const char *name;

    rg_transform_loop *transform;

    // Replaces `count` pairs of draws, rounded up to whole vectors, by their uniforms. The draws
    // must be those of a generator that can give any 32-bit word.
    void (*pair_up)(uint32_t *draws, size_t count);

    // Writes each column of a matrix as a row. Those rows are `pitch` words apart, and their length
    // is rounded up to whole vectors. The excess is written before the start of the next row is, so
    // the rows may lie end to end.
    void (*transpose)(const rg_uniform_matrix *from, size_t pitch, uint32_t *to);

    // Makes `count` uniforms in each lane of a group. They go to `count` rows of RG_GROUP uniforms,
    // which are `pitch` words apart.
    void (*mrg_draw)(rg_mrg_group *group, size_t uniform_words, size_t count, size_t pitch,
                     uint32_t *uniforms);
    void (*mrg_skip)(const rg_mrg_group *from, const rg_mrg_matrix *matrix, rg_mrg_group *to);

    // Makes a leaper's next `count` uniforms, rounded up to a multiple of RG_GROUP.
    void (*mrg_leap)(rg_mrg_leaper *leaper, size_t uniform_words, size_t count, uint32_t *uniforms);

    // `x` starts with a twister's N state words. This appends `count` more, rounded up to whole
    // vectors, and writes their tempered outputs to `draws`.
    void (*twist)(const rg_twister *twister, uint32_t *x, size_t count, uint32_t *draws);

    // Makes a row of uniforms from the blocks of each substream. The rows are `pitch` words apart.
    // As in `transpose`, their length is rounded up to whole vectors, and they may lie end to end.
    void (*philox_along)(const rg_philox_keys *keys, const rg_philox_blocks *blocks, size_t pitch,
                         uint32_t *uniforms);

    // Makes only the first block of each substream. The uniforms that start at word w of those
    // blocks go to rows[w], unless that is NULL. The rows are rounded up, and may lie end to end.
    void (*philox_across)(const rg_philox_keys *keys, const rg_philox_blocks *blocks,
                          uint32_t *const rows[4]);

    // Makes the uniforms of block numbers[k] of substream substreams[k], for each k below `count`
    // rounded up to a multiple of at most RG_GROUP.
    void (*philox_listed)(const rg_philox_keys *keys, const uint64_t *substreams,
                          const uint64_t *numbers, size_t count, size_t uniform_words,
                          uint32_t *uniforms);

    // Moves `count` Sobol coordinates, rounded up to whole vectors, to another point. `change` has
    // a bit for each column of direction numbers to be XORed in. `table` points at the first of the
    // dimensions.
    void (*sobol_along)(const rg_sobol_grid *grid, const uint32_t *table, uint32_t change,
                        size_t count, uint32_t *reversed, uint32_t *draws);

    // Makes one Sobol coordinate of each of the paths first_path + k * path_step, for k below
    // `count` rounded up to whole vectors. `table` points at the coordinate's dimension.
    void (*sobol_across)(const rg_sobol_grid *grid, const uint32_t *table, uint32_t first_path,
                         uint32_t path_step, size_t count, uint32_t *draws);

    // Applies the bridge, the correlation and the scaling. It may overwrite both of the batch's
    // arrays, and returns the one in which the paths' values then lie end to end.
    const void *(*stage)(const rg_stage_batch *batch, bool single);

    // Replaces each u of a batch by its quantile, which is held as a double even if it is a count.
    void (*quantiles)(uint32_t distribution, rg_quantile_batch *batch);
} rg_kernels;

// Returns the kernels of the instruction sets that this processor can run. Rank 0 is the best, and
// NULL follows the last.
const rg_kernels *rg_kernels_available(size_t rank);

// Chooses the kernels that RANDGRID_ISA names, or else the best.
randgrid_status rg_kernels_choose(const rg_kernels **kernels);

// Turns uniforms into values by searching a table, one value at a time. This serves the discrete
// distributions and a user's table. `vectors` is the instruction set's own transform loop, which is
// used to turn single draws into fractions first.
void rg_transform_by_search(rg_transform_loop *vectors, const rg_mapping *mapping,
                            const uint32_t *uniforms, size_t count, void *values);
