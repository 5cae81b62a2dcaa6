// Seeded random recipes and slices that favour awkward ones.
#pragma once

#include "cpu/kernels.h"
#include <stdbool.h>

#include "recipe/plan.h"
#include "recipe/recipe.h"

static inline size_t value_bytes(const randgrid_recipe *recipe) {
    return rg_type_of(recipe)->bytes;
}
static inline uint64_t value_count(const randgrid_recipe *recipe) {
    return recipe->nb * recipe->nt * recipe->np;
}
rg_plan plan_of(const randgrid_recipe *recipe);

// Walks every valid choice of generator, distribution, type, resolution and sequence version.
// `number` starts at 0.
bool next_kind_of_recipe(size_t *number, randgrid_recipe *recipe);

typedef struct {
    uint64_t state;
} seeded_dice;

uint64_t roll(seeded_dice *dice);
uint64_t roll_below(seeded_dice *dice, uint64_t bound);

// Resolved. A `vast` recipe has more than 2^32 values and often nearly 2^60, and any offset.
randgrid_recipe random_recipe(seeded_dice *dice, randgrid_generator generator, bool vast);

// Brings a recipe within Sobol's dimensions and points.
void fit_sobol(randgrid_recipe *recipe);

// Normals with a bridge, a correlation or both. The matrix lasts until the next call.
randgrid_recipe random_paths(seeded_dice *dice);

// Not empty. It often crosses the end of a block, a parameter set or 2^32, or ends the dataset.
rg_run random_slice(seeded_dice *dice, const randgrid_recipe *recipe, uint64_t longest);

// Fails the test, giving the recipe and the first value that differs.
void assert_same_values(const randgrid_recipe *recipe, rg_run slice, const void *found,
                        const void *wanted);
void fail_at(const randgrid_recipe *recipe, rg_run slice, uint64_t index);

// Turns given draws into values with one instruction set's kernels. `second` has each value's
// second draw, and is read only at resolution 53.
void transform_draws(const rg_kernels *kernels, const rg_mapping *mapping, const uint32_t *first,
                     const uint32_t *second, size_t count, void *values);
