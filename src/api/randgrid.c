// The public functions for recipes and for the CPU. Each checks its arguments and hands over.
// A fill's name is in parentheses because the public header also has a macro of that name.
#include <randgrid/randgrid.h>

#include "api/handles.h"
#include "base/strings.h"
#include "cpu/listed_paths.h"
#include "recipe/resolve.h"
#include "recipe/shape.h"

void randgrid_recipe_init(randgrid_recipe *recipe, randgrid_generator generator,
                          randgrid_distribution distribution) {
    if (recipe)
        *recipe = rg_recipe_default(generator, distribution);
}

randgrid_status randgrid_recipe_set_stream(randgrid_recipe *recipe, const char *name) {
    RG_TRY(rg_recipe_check_initialised(recipe));
    if (name)
        return rg_take_name("--stream", name, recipe->stream);
    memset(recipe->stream, 0, sizeof recipe->stream);
    return RANDGRID_OK;
}

randgrid_status randgrid_recipe_set_shape(randgrid_recipe *recipe, int axes,
                                          const uint64_t *lengths, const char *const *names) {
    RG_TRY(rg_recipe_check_initialised(recipe));
    if (axes < 1 || axes > RANDGRID_MOST_AXES || !lengths)
        return RG_BAD_RECIPE("--shape needs the lengths of 1 to %d axes", RANDGRID_MOST_AXES);
    randgrid_recipe shaped = {.generator = recipe->generator, .spacing = recipe->spacing};
    for (int axis = 0; axis < axes; axis++) {
        if (lengths[axis] == 0)
            return RG_BAD_RECIPE("--shape cannot have a length of 0");
        shaped.shape[axis].length = lengths[axis];
        if (names && names[axis])
            RG_TRY(rg_take_name("--shape: an axis's name", names[axis], shaped.shape[axis].name));
    }
    RG_TRY(rg_shape_lay_out(&shaped));
    rg_shape_choose_spacing(&shaped);
    RG_EACH_FIELD (field)
        if (field->is_of_layout || field->kind == RG_FIELD_SHAPE)
            rg_field_copy(field, recipe, &shaped);
    recipe->spacing = shaped.spacing;
    recipe->count = 0;
    return RANDGRID_OK;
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

randgrid_status(randgrid_fill)(const randgrid_recipe *recipe, uint64_t first, uint64_t count,
                               void *values) {
    RG_PLAN(plan);
    const rg_kernels *kernels;
    RG_TRY(rg_plan_make(recipe, &plan));
    RG_TRY(rg_kernels_choose(&kernels));
    RG_TRY(rg_check_range(&plan, (rg_run){first, count}, values));
    return rg_cpu_fill(&plan, kernels, (rg_run){first, count}, values);
}

randgrid_status randgrid_recipe_check_array(const randgrid_recipe *recipe, randgrid_type type) {
    RG_TRY(rg_recipe_check_initialised(recipe));
    return recipe->type < RG_TYPE_COUNT ? rg_check_array_type(recipe->type, type)
                                        : randgrid_recipe_check(recipe);
}

randgrid_status randgrid_fill_as(const randgrid_recipe *recipe, randgrid_type type, uint64_t first,
                                 uint64_t count, void *values) {
    RG_TRY(randgrid_recipe_check_array(recipe, type));
    return randgrid_fill(recipe, first, count, values);
}

static randgrid_status open_cursor(randgrid_cursor *opened, const randgrid_recipe *recipe) {
    const rg_kernels *kernels;
    RG_TRY(rg_kernels_choose(&kernels));
    RG_TRY(rg_plan_make(recipe, &opened->plan));
    opened->cursor = rg_cursor_of(&opened->plan, kernels);
    opened->type = recipe->type;
    opened->owns_plan = true;
    atomic_init(&opened->is_in_use, false);
    return RANDGRID_OK;
}

static void close_cursor(randgrid_cursor *cursor) {
    rg_cursor_close(&cursor->cursor);
    if (cursor->owns_plan)
        rg_plan_release(&cursor->plan);
}

randgrid_status(randgrid_fill_box)(const randgrid_recipe *recipe, const randgrid_box *box,
                                   void *array) {
    randgrid_cursor cursor;
    RG_TRY(open_cursor(&cursor, recipe));
    const randgrid_status status = randgrid_cursor_fill_box(&cursor, box, array);
    close_cursor(&cursor);
    return status;
}

static randgrid_status fill_list(randgrid_cursor *cursor, const rg_path_list *list, char *values) {
    const rg_layout *layout = &cursor->plan.layout;
    RG_TRY(rg_check_list(&cursor->plan, list, values));
    for (uint64_t k = 0; k < list->count; k++)
        if (list->ids[k] >= layout->nb * layout->nt)
            return RG_REFUSAL("ids[%" PRIu64 "] is %" PRIu64 ", but the recipe has only %" PRIu64
                              " paths",
                              k, list->ids[k], layout->nb * layout->nt);
    return list->points.count > 0 ? rg_cursor_fill_listed(&cursor->cursor, list, values)
                                  : RANDGRID_OK;
}

randgrid_status(randgrid_fill_paths)(const randgrid_recipe *recipe, const uint64_t *ids,
                                     uint64_t id_count, uint64_t first_point, uint64_t point_count,
                                     void *values) {
    randgrid_cursor cursor;
    RG_TRY(open_cursor(&cursor, recipe));
    const randgrid_status status =
        fill_list(&cursor, &(rg_path_list){ids, id_count, {first_point, point_count}}, values);
    close_cursor(&cursor);
    return status;
}

randgrid_status randgrid_fill_box_as(const randgrid_recipe *recipe, randgrid_type type,
                                     const randgrid_box *box, void *array, uint64_t array_size) {
    RG_TRY(randgrid_recipe_check_array(recipe, type));
    uint64_t sizes[2] = {1, 1}; // of the box, and of its array
    for (size_t axis = 0; box && axis < rg_min_u64(box->axes, RANDGRID_MOST_AXES); axis++) {
        sizes[0] *= box->count[axis];
        sizes[1] *= box->array_shape[axis];
    }
    const uint64_t size = rg_max_u64(sizes[0], sizes[1]);
    if (box && box->axes > 0 && sizes[0] > 0 && size != array_size)
        return RG_REFUSAL("the array has %" PRIu64 " values, but the box is for one of %" PRIu64,
                          array_size, size);
    return randgrid_fill_box(recipe, box, array);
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

randgrid_status randgrid_cursor_check_array(const randgrid_cursor *cursor, randgrid_type type) {
    return cursor ? rg_check_array_type(cursor->type, type) : RG_REFUSAL("the cursor is NULL");
}

randgrid_status(randgrid_cursor_fill)(randgrid_cursor *cursor, uint64_t first, uint64_t count,
                                      void *values) {
    if (!cursor)
        return RG_REFUSAL("the cursor is NULL");
    RG_TRY(rg_check_range(&cursor->plan, (rg_run){first, count}, values));
    RG_TRY(rg_begin_using(cursor));
    return rg_end_using(cursor, rg_cursor_fill(&cursor->cursor, (rg_run){first, count}, values));
}

randgrid_status(randgrid_cursor_fill_box)(randgrid_cursor *cursor, const randgrid_box *box,
                                          void *array) {
    if (!cursor)
        return RG_REFUSAL("the cursor is NULL");
    rg_box checked;
    RG_TRY(rg_check_box(&cursor->plan, box, array, &checked));
    RG_TRY(rg_begin_using(cursor));
    return rg_end_using(cursor, rg_cursor_fill_box(&cursor->cursor, &checked, array));
}

void randgrid_cursor_close(randgrid_cursor *cursor) {
    if (cursor)
        close_cursor(cursor);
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
    case RANDGRID_FAILED:
        return "a disk, a file or a back end failed";
    case RANDGRID_MISMATCH:
        return "the dataset is not what its recipe gives";
    }
    return "unknown status";
}

const char *randgrid_last_error(void) { return rg_error_for_library(); }

randgrid_status randgrid_fail(randgrid_status status, const char *cause) {
    rg_set_verbatim_error(cause ? cause : "");
    return status;
}

const char *randgrid_version(void) { return RANDGRID_VERSION; }
