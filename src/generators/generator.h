// The list of generators, and the descriptor that each must provide.
#pragma once

#include <stdbool.h>

#include "base/parameter.h"
#include "generators/mrg_skip.h"
#include "generators/twister_state.h"
#include "maths/philox.h"
#include "maths/sobol.h"
#include "maths/table.h"

// Each entry X(constant, name) stands for the descriptor rg_name.
#define RG_GENERATORS(X)                                                                           \
    X(RANDGRID_MRG32K3A, mrg32k3a)                                                                 \
    X(RANDGRID_MTGP32_11213, mtgp32_11213)                                                         \
    X(RANDGRID_MTGP32_23209, mtgp32_23209)                                                         \
    X(RANDGRID_MTGP32_44497, mtgp32_44497)                                                         \
    X(RANDGRID_MT19937, mt19937)                                                                   \
    X(RANDGRID_PHILOX, philox4x32_10)                                                              \
    X(RANDGRID_SOBOL, sobol)

// A family is a group of generators that share their code. Each family has a type rg_NAME_grid,
// which says which draw goes to which value. Each back end has an implementation of it, rg_NAME_cpu
// or rg_NAME_gpu.
#define RG_FAMILIES(X) X(mrg) X(twister) X(philox) X(sobol)

#define RG_FAMILY_CONSTANT(name) RG_FAMILY_##name,
typedef enum { RG_FAMILIES(RG_FAMILY_CONSTANT) } rg_family;

#define RG_GRID_MEMBER(name) rg_##name##_grid name;
typedef union {
    RG_FAMILIES(RG_GRID_MEMBER)
} rg_grid;

// A list of numbers that follows from a recipe, such as the parameter sets that it uses. A file
// records these as attributes, for its readers' convenience.
enum { RG_MAX_INDEXES = 2, RG_MAX_INDEX_LENGTH = 128 };
typedef struct {
    const char *name;
    size_t bytes_each, count;
    uint64_t numbers[RG_MAX_INDEX_LENGTH];
} rg_index;

// A patch is a set of draws that a recipe uses: the same range of draws from each of some
// sequences. A sequence is a substream or a parameter set of one seed. The patches of one recipe do
// not overlap each other.
enum { RG_MAX_PATCHES = 128 };
typedef struct {
    uint64_t first_sequence, sequences;
    uint64_t first_draw, draws;
} rg_patch;

// Whether two recipes' patches are of the same sequences.
typedef enum { RG_SAME_SEQUENCES, RG_OTHER_SEQUENCES, RG_CANNOT_TELL } rg_seed_relation;

typedef struct {
    const char *name, *alias, *help;
    rg_family family;
    uint32_t sequence_version; // the first sequence version that has this generator
    rg_parameter parameters[RG_MAX_PARAMETERS];
    const rg_draw_range *range;
    uint32_t seed_bits;
    // A worker should then take consecutive tiles, and a bridge or a correlation is not possible.
    bool has_slow_jumps;
    bool is_quasi;
    bool has_bridge;

    // Checks the seed and the parameters, and fills in those that were left open.
    randgrid_status (*resolve)(randgrid_recipe *recipe);
    const char *(*draw_formula)(const randgrid_recipe *recipe);
    // Returns the papers to cite, one on each line.
    const char *(*references)(const randgrid_recipe *recipe);
    // Lists the recipe's patches, and returns their number. The recipe's seed has been replaced by
    // its working seed.
    size_t (*patches)(const randgrid_recipe *recipe, rg_patch patches[RG_MAX_PATCHES]);
    // Says whether two recipes draw from the same sequences. `same_seed` is whether their working
    // seeds are equal.
    rg_seed_relation (*relation)(const randgrid_recipe *a, const randgrid_recipe *b,
                                 bool same_seed);

    // `locate` fills in the grid. `tabulate` builds any table that the generator needs, and may be
    // NULL. Both get a recipe whose seed has been replaced by its working seed.
    void (*locate)(const randgrid_recipe *recipe, const rg_layout *layout, rg_grid *grid);
    randgrid_status (*tabulate)(const randgrid_recipe *recipe, rg_table *table);

    // Both may be NULL. `indexes` gives the lists that a file records, and returns their number.
    // `warning` returns a warning about deriving `recipe` from `earlier`, or NULL.
    size_t (*indexes)(const randgrid_recipe *recipe, rg_index indexes[RG_MAX_INDEXES]);
    const char *(*warning)(const randgrid_recipe *recipe, const randgrid_recipe *earlier);
} rg_generator;

#define RG_DECLARE_GENERATOR(constant, name) extern const rg_generator rg_##name;
RG_GENERATORS(RG_DECLARE_GENERATOR)

#define RG_GENERATOR_PLACE(constant, name) RG_PLACE_OF_##name,
enum { RG_GENERATORS(RG_GENERATOR_PLACE) RG_GENERATOR_COUNT };
extern const rg_generator *const rg_generators[RG_GENERATOR_COUNT];

#define RG_WHERE_D "; d = 2 at resolution 53, else 1" // the last words of each draw formula

// The range of a generator whose draws are any 32-bit words.
extern const rg_draw_range rg_word_range;

// The `patches` function of a generator that has `first_substream` and `spacing`.
size_t rg_substream_patches(const randgrid_recipe *recipe, rg_patch patches[RG_MAX_PATCHES]);

// The `relation` function of a generator whose sequences depend on the seed alone.
rg_seed_relation rg_relation_of_seeds(const randgrid_recipe *a, const randgrid_recipe *b,
                                      bool same_seed);

// Sobol's points take no stream and no epoch unless they are shuffled, since two scrambles of the
// same points in the same order are strongly dependent.
static inline bool rg_takes_stream(const randgrid_recipe *recipe) {
    return !rg_generators[recipe->generator]->is_quasi || recipe->scramble == RANDGRID_SHUFFLED;
}

// Returns words that say what a second, independent input needs. They complete the sentence "each
// input takes ...".
static inline const char *rg_another_input(const randgrid_recipe *recipe) {
    return rg_takes_stream(recipe) ? "its own --stream NAME"
                                   : "other dimensions, by --first-dimension";
}

#define RG_EPOCH_PARAMETER RG_PARAMETER(epoch, "fresh draws for each time step; by default 0")

// Returns a grid with the same values in the simplest shape. If np = 1 it gets nt = 1, and if its
// draws are in storage order it becomes one long path.
rg_philox_grid rg_philox_grid_simplified(const rg_philox_grid *grid);

// Gives Joe and Kuo's direction numbers for one dimension, each with its bits reversed.
void rg_sobol_columns(uint32_t dimension, uint32_t columns[RG_SOBOL_COLUMNS]);
