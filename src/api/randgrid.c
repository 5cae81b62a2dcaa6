// The public functions. Each checks its arguments and hands over to the CPU or the GPU.
#include <randgrid/randgrid.h>

#include <inttypes.h>

#include "base/status.h"
#include "core/parameters.h"
#include "cpu/cursor.h"
#include "cuda/gpu.h"
#include "maths/path_plan.h"
#include "recipe/fields.h"

#define BAD_ARGUMENT(...) RG_FAIL(RANDGRID_BAD_ARGUMENT, __VA_ARGS__)

static randgrid_status check_range(const randgrid_recipe *recipe, rg_run range,
                                   const void *values) {
    const uint64_t total = rg_value_count(recipe);
    if (range.first > total || range.count > total - range.first)
        return BAD_ARGUMENT("%" PRIu64 " values from %" PRIu64 " go past the recipe's %" PRIu64,
                            range.count, range.first, total);
    if (!values && range.count > 0)
        return BAD_ARGUMENT("the pointer to the values is NULL");
    if ((uintptr_t)values % rg_value_bytes(recipe) != 0)
        return BAD_ARGUMENT("the pointer to the values is not aligned for their type");
    return RANDGRID_OK;
}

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
        return BAD_ARGUMENT("there is no rank %d among %d", rank, ranks);
    if (!first || !count)
        return BAD_ARGUMENT("the pointer to the share's first value or count is NULL");
    rg_run share;
    if (unit == RANDGRID_WHOLE_BLOCKS) {
        share = rg_values_of_blocks(&resolved,
                                    rg_even_part(resolved.nb, (uint64_t)rank, (uint64_t)ranks));
    } else if (unit == RANDGRID_WHOLE_TILES) {
        share = rg_values_of_tiles(
            &resolved, rg_tiles_of_rank(&resolved, false, (uint64_t)rank, (uint64_t)ranks));
    } else {
        return BAD_ARGUMENT("the share's unit has the unknown value %d", (int)unit);
    }
    *first = share.first;
    *count = share.count;
    return RANDGRID_OK;
}

randgrid_status randgrid_fill(const randgrid_recipe *recipe, uint64_t first, uint64_t count,
                              void *values) {
    randgrid_recipe resolved;
    const rg_kernels *kernels;
    RG_TRY(rg_recipe_resolve(recipe, &resolved));
    RG_TRY(rg_kernels_choose(&kernels));
    RG_TRY(check_range(&resolved, (rg_run){first, count}, values));
    return rg_cpu_fill(&resolved, kernels, (rg_run){first, count}, values);
}

randgrid_status randgrid_fill_as(const randgrid_recipe *recipe, randgrid_type type, uint64_t first,
                                 uint64_t count, void *values) {
    RG_TRY(randgrid_recipe_check(recipe));
    if (recipe->type != type)
        return BAD_ARGUMENT("the array is not of the recipe's type, %s",
                            rg_field_named("type")->choices[recipe->type]);
    return randgrid_fill(recipe, first, count, values);
}

randgrid_status randgrid_cursor_open(const randgrid_recipe *recipe, randgrid_cursor **cursor) {
    if (!cursor)
        return BAD_ARGUMENT("the pointer to the cursor is NULL");
    *cursor = NULL;
    randgrid_recipe resolved;
    const rg_kernels *kernels;
    RG_TRY(rg_recipe_resolve(recipe, &resolved));
    RG_TRY(rg_kernels_choose(&kernels));
    randgrid_cursor *opened = malloc(sizeof *opened);
    const randgrid_status status =
        opened ? rg_cursor_open(opened, &resolved, kernels) : RG_NO_MEMORY();
    if (status == RANDGRID_OK)
        *cursor = opened;
    else
        free(opened);
    return status;
}

randgrid_status randgrid_cursor_fill(randgrid_cursor *cursor, uint64_t first, uint64_t count,
                                     void *values) {
    if (!cursor)
        return BAD_ARGUMENT("the cursor is NULL");
    RG_TRY(check_range(&cursor->recipe, (rg_run){first, count}, values));
    return rg_cursor_fill(cursor, (rg_run){first, count}, values);
}

void randgrid_cursor_close(randgrid_cursor *cursor) {
    if (cursor)
        rg_cursor_close(cursor);
    free(cursor);
}

randgrid_status randgrid_fill_device(const randgrid_recipe *recipe, uint64_t first, uint64_t count,
                                     void *device_values, void *stream) {
    randgrid_recipe resolved;
    RG_TRY(rg_recipe_resolve(recipe, &resolved));
    RG_TRY(check_range(&resolved, (rg_run){first, count}, device_values));
    return count == 0 ? RANDGRID_OK
                      : rg_gpu_fill(&resolved, (rg_run){first, count}, device_values, stream);
}

randgrid_status randgrid_device_plan_init_sized(void *plan, size_t plan_size,
                                                const randgrid_recipe *recipe) {
    _Static_assert(sizeof(rg_path_plan) == 3088, "programs already built hold this layout");
    randgrid_recipe resolved;
    RG_TRY(rg_recipe_resolve(recipe, &resolved));
    if (!plan || plan_size != sizeof(rg_path_plan))
        return BAD_ARGUMENT("the plan is NULL, or from a newer randgrid than " RANDGRID_VERSION);
    if (!rg_is_mrg(&resolved))
        return RG_FAIL(RANDGRID_UNSUPPORTED,
                       "only mrg32k3a can be drawn inside a kernel; a twister's threads share "
                       "one state, so use randgrid_fill_device()");
    const rg_mrg_grid grid = rg_mrg_grid_as_given(&resolved);
    rg_path_plan *made = plan;
    *made = (rg_path_plan){.nb = grid.nb,
                           .nt = grid.nt,
                           .np = grid.np,
                           .transform = rg_transform_of(&resolved),
                           .origin = grid.origin};
    rg_mrg_powers_of(grid.path_draws, RG_PATH_PLAN_POWERS, made->paths);
    rg_mrg_powers_of(grid.draws_per_value, RG_PATH_PLAN_POWERS, made->points);
    return RANDGRID_OK;
}

randgrid_status randgrid_mrg32k3a_skip(uint32_t state[6], uint64_t draws) {
    if (!state)
        return BAD_ARGUMENT("the state is NULL");
    RG_TRY(rg_mrg_state_check(state));
    const rg_mrg_jump jump = rg_mrg_jump_of(draws);
    rg_mrg_state skipped;
    memcpy(&skipped, state, sizeof skipped);
    skipped = rg_mrg_skip(skipped, &jump);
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
