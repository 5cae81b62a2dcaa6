// The public functions for recipes and for the CPU. Each checks its arguments and hands over.
#include <randgrid/randgrid.h>

#include "api/checks.h"
#include "cpu/cursor.h"
#include "recipe/recipe.h"

struct randgrid_cursor {
    rg_plan plan;
    rg_cursor cursor;
};

void randgrid_recipe_init_sized(randgrid_recipe *recipe, size_t struct_size,
                                randgrid_generator generator, randgrid_distribution distribution) {
    if (!recipe)
        return;
    randgrid_recipe defaults = rg_recipe_default(generator, distribution);
    defaults.struct_size = (uint32_t)struct_size;
    memset(recipe, 0, struct_size);
    memcpy(recipe, &defaults, rg_smaller(struct_size, sizeof defaults));
}

randgrid_status randgrid_recipe_check(const randgrid_recipe *recipe) {
    randgrid_recipe resolved;
    return rg_recipe_resolve(recipe, &resolved);
}

randgrid_status randgrid_share(const randgrid_recipe *recipe, randgrid_share_unit unit, int rank,
                               int ranks, uint64_t *first, uint64_t *count) {
    randgrid_recipe resolved;
    RG_TRY(rg_recipe_resolve(recipe, &resolved));
    if (rank < 0 || rank >= ranks)
        return RG_REFUSAL("there is no rank %d among %d", rank, ranks);
    if (!first || !count)
        return RG_REFUSAL("the pointer to the share's first value or count is NULL");
    const rg_layout layout = rg_layout_of(&resolved);
    rg_run share;
    if (unit == RANDGRID_WHOLE_BLOCKS) {
        share = rg_values_of_blocks(&layout,
                                    rg_even_part(resolved.nb, (uint64_t)rank, (uint64_t)ranks));
    } else if (unit == RANDGRID_WHOLE_TILES) {
        share = rg_values_of_tiles(
            &layout, rg_even_part(rg_tile_count(&layout), (uint64_t)rank, (uint64_t)ranks));
    } else {
        return RG_REFUSAL("the share's unit has the unknown value %d", (int)unit);
    }
    *first = share.first;
    *count = share.count;
    return RANDGRID_OK;
}

randgrid_status randgrid_fill(const randgrid_recipe *recipe, uint64_t first, uint64_t count,
                              void *values) {
    rg_plan plan;
    const rg_kernels *kernels;
    RG_TRY(rg_plan_make(recipe, &plan));
    RG_TRY(rg_kernels_choose(&kernels));
    RG_TRY(rg_check_range(&plan, (rg_run){first, count}, values));
    return rg_cpu_fill(&plan, kernels, (rg_run){first, count}, values);
}

randgrid_status randgrid_fill_as(const randgrid_recipe *recipe, randgrid_type type, uint64_t first,
                                 uint64_t count, void *values) {
    RG_TRY(randgrid_recipe_check(recipe));
    if (recipe->type != type)
        return RG_REFUSAL("the array is not of the recipe's type, %s", rg_type_of(recipe)->name);
    return randgrid_fill(recipe, first, count, values);
}

static randgrid_status open_cursor(randgrid_cursor *opened, const randgrid_recipe *recipe) {
    const rg_kernels *kernels;
    RG_TRY(rg_plan_make(recipe, &opened->plan));
    RG_TRY(rg_kernels_choose(&kernels));
    return rg_cursor_open(&opened->cursor, &opened->plan, kernels);
}

randgrid_status randgrid_cursor_open(const randgrid_recipe *recipe, randgrid_cursor **cursor) {
    if (!cursor)
        return RG_REFUSAL("the pointer to the cursor is NULL");
    *cursor = NULL;
    randgrid_cursor *opened = malloc(sizeof *opened);
    const randgrid_status status = opened ? open_cursor(opened, recipe) : RG_NO_MEMORY();
    if (status == RANDGRID_OK)
        *cursor = opened;
    else
        free(opened);
    return status;
}

randgrid_status randgrid_cursor_fill(randgrid_cursor *cursor, uint64_t first, uint64_t count,
                                     void *values) {
    if (!cursor)
        return RG_REFUSAL("the cursor is NULL");
    RG_TRY(rg_check_range(&cursor->plan, (rg_run){first, count}, values));
    return rg_cursor_fill(&cursor->cursor, (rg_run){first, count}, values);
}

void randgrid_cursor_close(randgrid_cursor *cursor) {
    if (cursor)
        rg_cursor_close(&cursor->cursor);
    free(cursor);
}

randgrid_status randgrid_mrg32k3a_skip(uint32_t state[6], uint64_t draws) {
    if (!state)
        return RG_REFUSAL("the state is NULL");
    RG_TRY(rg_mrg_state_check(state));
    const rg_mrg_state skipped = rg_mrg_state_at(state, 0, draws);
    memcpy(state, &skipped, sizeof skipped);
    return RANDGRID_OK;
}

const char *randgrid_status_message(randgrid_status status) {
    switch (status) {
    case RANDGRID_OK:
        return "done";
    case RANDGRID_BAD_RECIPE:
        return "the recipe is not valid";
    case RANDGRID_BAD_ARGUMENT:
        return "an argument is not valid";
    case RANDGRID_OUT_OF_MEMORY:
        return "out of memory";
    case RANDGRID_UNSUPPORTED:
        return "not supported by this build or processor";
    case RANDGRID_NO_DEVICE:
        return "no usable GPU";
    case RANDGRID_DEVICE_FAILED:
        return "the GPU failed";
    }
    return "unknown status";
}

const char *randgrid_last_error(void) { return rg_error_message(); }

const char *randgrid_version(void) { return RANDGRID_VERSION; }
