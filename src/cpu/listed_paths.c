// Philox reaches any draw at once, so the blocks of many short rows share vectors, wherever their
// paths lie. Any other row is filled as a box by itself.
#include "cpu/listed_paths.h"

#include "base/float_mode.h"

enum {
    BLOCKS_AT_ONCE = 192,
    SHORT_COPY = 8, // A row of up to this many draws is copied as one vector.
};

// How the rows' draws lie in Philox's blocks.
typedef struct {
    size_t draws;
    uint64_t blocks; // the most that a row's draws can lie in
    // This is 2 if values take pairs of draws and no pair lies in two blocks, and otherwise 1.
    size_t uniform_words;
} row_shape;

static row_shape shape_of(const rg_philox_grid *grid, rg_run points) {
    const uint32_t phase = rg_philox_locate(grid, 0, points.first).phase;
    const uint32_t latest_phase = grid->path_draws % 4 == 0 ? phase : 3;
    const size_t draws = points.count * grid->draws_per_value;
    return (row_shape){draws, rg_divide_up(latest_phase + draws, 4),
                       phase % 2 == 0 ? grid->draws_per_value : 1};
}

// The rows take at most BLOCKS_AT_ONCE blocks in all.
static __attribute__((noinline)) void
fill_short_rows(const rg_plain_cursor *cursor, rg_path_list list, row_shape shape, char *values) {
    const rg_philox_grid grid = cursor->plan->grid.philox;
    uint64_t substreams[BLOCKS_AT_ONCE + RG_GROUP];
    uint64_t numbers[BLOCKS_AT_ONCE + RG_GROUP];
    uint32_t firsts[BLOCKS_AT_ONCE]; // the place of each row's first draw, among those made
    size_t listed = 0;
    for (size_t row = 0; row < list.count; row++) {
        const rg_philox_place place = rg_philox_locate(&grid, list.ids[row], list.points.first);
        firsts[row] = 4 * (uint32_t)listed + place.phase;
#pragma GCC unroll 1
        for (size_t k = 0; k < shape.blocks; k++, listed++) {
            substreams[listed] = place.substream;
            numbers[listed] = place.block + k;
        }
    }
    memset(substreams + listed, 0, RG_GROUP * sizeof *substreams);
    memset(numbers + listed, 0, RG_GROUP * sizeof *numbers);

    alignas(64) uint32_t made[4 * (BLOCKS_AT_ONCE + RG_GROUP)];
    cursor->kernels->philox_listed(&grid.keys, substreams, numbers, listed, shape.uniform_words,
                                   made);

    // What a short copy spills past a row is overwritten by the next row.
    alignas(64) uint32_t uniforms[4 * BLOCKS_AT_ONCE + 2 * RG_GROUP];
    for (size_t row = 0; row < list.count; row++)
        if (shape.draws <= SHORT_COPY)
            memcpy(uniforms + row * shape.draws, made + firsts[row], SHORT_COPY * sizeof *made);
        else
            memcpy(uniforms + row * shape.draws, made + firsts[row], shape.draws * sizeof *made);
    // A transform reads whole vectors, so the words after the last row must be valid uniforms too.
    // Any word is a valid draw, and two of these words make a double that is just above 1/2.
    for (size_t k = 0; k < (size_t)2 * RG_GROUP; k++)
        uniforms[list.count * shape.draws + k] = 0x3fe00000;
    if (shape.uniform_words < grid.draws_per_value)
        cursor->kernels->pair_up(uniforms, list.count * list.points.count);
    cursor->kernels->transform(&cursor->plan->mapping, uniforms, list.count * list.points.count,
                               values);
}

static randgrid_status fill_each_row(rg_cursor *cursor, const rg_path_list *list, char *values) {
    const rg_layout *layout = &cursor->plain.plan->layout;
    for (uint64_t row = 0; row < list->count; row++) {
        const rg_box box = rg_box_of_points(layout, (rg_place){list->ids[row], list->points.first},
                                            list->points.count);
        RG_TRY(rg_cursor_fill_box(cursor, &box,
                                  values + row * list->points.count * layout->value_bytes));
    }
    return RANDGRID_OK;
}

randgrid_status rg_cursor_fill_listed(rg_cursor *cursor, const rg_path_list *list, char *values) {
    const rg_plan *plan = cursor->plain.plan;
    if (plan->generator->family != RG_FAMILY_philox || plan->stage.factors)
        return fill_each_row(cursor, list, values);
    const row_shape shape = shape_of(&plan->grid.philox, list->points);
    const size_t at_once = BLOCKS_AT_ONCE / shape.blocks;
    if (at_once == 0)
        return fill_each_row(cursor, list, values);
    const rg_float_mode saved = rg_float_mode_enter();
    for (uint64_t done = 0; done < list->count; done += at_once) {
        const rg_path_list part = {list->ids + done, rg_min_u64(list->count - done, at_once),
                                   list->points};
        fill_short_rows(&cursor->plain, part, shape,
                        values + done * list->points.count * plan->layout.value_bytes);
    }
    rg_float_mode_leave(saved);
    return RANDGRID_OK;
}
