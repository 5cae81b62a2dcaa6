#include "support/boxes.h"

#include "recipe/shape.h"
#include "support/testing.h"

static void roll_axes(seeded_dice *dice, randgrid_recipe *recipe, bool vast) {
    static const uint64_t usual[] = {1, 2, 3, 5, 16, 64, 67, 300, 1 << 20};
    const bool is_sobol = recipe->generator == RANDGRID_SOBOL;
    const uint64_t rolled = 1 + roll_below(dice, roll_below(dice, 4) ? 4 : RANDGRID_MOST_AXES);
    const int axes = (int)rg_max_u64(rolled, is_sobol ? 2 : 1);
    uint64_t lengths[RANDGRID_MOST_AXES];
    uint64_t room = is_sobol ? RG_SOBOL_DIMENSIONS : vast ? UINT64_C(1) << 48 : 1 << 21;
    for (int axis = axes - 1; axis >= 0; room /= lengths[axis--])
        lengths[axis] = rg_min_u64(room, usual[roll_below(dice, RG_LENGTH(usual))]);
    if (is_sobol)
        lengths[0] = 1 + usual[roll_below(dice, RG_LENGTH(usual))];
    const uint32_t spacing = recipe->spacing;
    assert_ok(randgrid_recipe_set_shape(recipe, axes, lengths,
                                        (const char *[RANDGRID_MOST_AXES]){"path"}));
    recipe->spacing = spacing;
    recipe->sets = 0;
    recipe->first_substream %= UINT64_C(1) << 40;
    if (is_sobol)
        fit_sobol(recipe);
}

static box_case box_in(seeded_dice *dice, const randgrid_recipe *recipe, uint64_t most) {
    box_case made = {.recipe = *recipe};
    const rg_axes axes = rg_recipe_axes(&made.recipe);
    const bool has_ghosts = roll_below(dice, 2);
    randgrid_box *box = &made.box;
    box->axes = (uint64_t)axes.count;
    made.array_bytes = value_bytes(&made.recipe);
    for (int axis = axes.count - 1; axis >= 0; most /= box->count[axis--]) {
        const uint64_t longest = rg_min_u64(most, axes.lengths[axis]);
        const uint64_t counts[] = {longest, 1, 1 + roll_below(dice, longest),
                                   rg_min_u64(longest, 64), rg_min_u64(longest, 7)};
        box->count[axis] = counts[roll_below(dice, RG_LENGTH(counts))];
        box->start[axis] = roll_below(dice, axes.lengths[axis] - box->count[axis] + 1);
        if (has_ghosts) {
            box->array_start[axis] = roll_below(dice, 2);
            box->array_shape[axis] = box->array_start[axis] + box->count[axis] + (axis % 3 == 2);
        }
        made.array_bytes *= has_ghosts ? box->array_shape[axis] : box->count[axis];
    }
    return made;
}

box_case random_box(seeded_dice *dice, randgrid_generator generator, uint64_t most) {
    const bool vast = !rg_generators[generator]->has_slow_jumps && roll_below(dice, 2);
    randgrid_recipe recipe = random_recipe(dice, generator, vast);
    if (roll_below(dice, 3))
        roll_axes(dice, &recipe, vast);
    return box_in(dice, &recipe, most);
}

box_case random_box_of_paths(seeded_dice *dice, uint64_t most) {
    randgrid_recipe recipe = random_paths(dice);
    const uint64_t lengths[] = {recipe.nb, recipe.np / recipe.factors, recipe.factors};
    if (roll_below(dice, 3))
        assert_ok(randgrid_recipe_set_shape(&recipe, 3, lengths, (const char *[3]){"path"}));
    return box_in(dice, &recipe, most);
}

void assert_box_is_right(const box_case *given, const char *array) {
    const randgrid_box *box = &given->box;
    const rg_axes axes = rg_recipe_axes(&given->recipe);
    const size_t bytes = value_bytes(&given->recipe);
    randgrid_cursor *cursor;
    assert_ok(randgrid_cursor_open(&given->recipe, &cursor));
    for (uint64_t place = 0; place < given->array_bytes / bytes; place++) {
        uint64_t index = 0;
        uint64_t rest = place;
        bool is_inside = true;
        for (int axis = axes.count - 1; axis >= 0; axis--) {
            const uint64_t length = rg_max_u64(box->array_shape[axis], box->count[axis]);
            const uint64_t within = rest % length - box->array_start[axis];
            is_inside &= within < box->count[axis];
            index += (box->start[axis] + within) * rg_axis_step(&axes, axis);
            rest /= length;
        }
        uint64_t wanted = UINT64_MAX / 255 * GHOST_BYTE;
        if (is_inside)
            assert_ok(randgrid_cursor_fill(cursor, index, 1, (void *)&wanted));
        if (memcmp(array + place * bytes, &wanted, bytes) != 0)
            fail_at(&given->recipe, (rg_run){index, is_inside}, place);
    }
    randgrid_cursor_close(cursor);
}
