// MRG32k3a for a box: a lane for each line. A step on any axis is always the same number of draws,
// so a line's state is one jump from that of the line which last began that axis's index.
#include "cpu/mrg_group.h"

enum { SHORTEST_TRANSPOSED = 16 };

static void draw_batch(rg_line_batch *batch, rg_mrg_group *group, const uint32_t *places) {
    const size_t length = batch->box.line.count;
    const size_t planes = batch->plan->grid.mrg.draws_per_value;
    batch->kernels->mrg_draw(group, places, planes * length, batch->scratch);
    for (size_t plane = 0; plane < planes; plane++) {
        const uint32_t *rows = batch->scratch + plane * length * RG_GROUP;
        uint32_t *lines = rg_batch_plane(batch, plane);
        if (length >= SHORTEST_TRANSPOSED)
            batch->kernels->transpose(rows, length, lines);
        for (size_t k = 0; length < SHORTEST_TRANSPOSED && k < length * RG_GROUP; k++)
            lines[k % RG_GROUP * length + k / RG_GROUP] = rows[k];
    }
    rg_batch_store(batch);
}

void rg_mrg_draw_lines(rg_line_batch *batch) {
    const rg_mrg_grid *grid = &batch->plan->grid.mrg;
    const rg_layout *layout = &batch->plan->layout;
    const rg_box *box = &batch->box;
    const size_t d = grid->draws_per_value;
    uint32_t *places = batch->words;
    for (size_t k = 0; k < d * box->line.count; k++)
        places[k] = (uint32_t)((k % d * box->line.count + k / d) * RG_GROUP);

    const rg_place corner = rg_place_of(layout, box->first);
    rg_mrg_state state = rg_mrg_grid_state(grid, corner.path, corner.point);
    rg_mrg_state begun[RG_BOX_AXES] = {0};
    rg_mrg_jump jumps[RG_BOX_AXES] = {0};
    for (int k = 0; k < box->axes; k++) {
        const rg_place step = rg_place_of(layout, box->axis[k].step);
        jumps[k] = rg_mrg_jump_of(rg_mrg_grid_distance(grid, step.path, (int64_t)step.point));
        begun[k] = state;
    }
    rg_mrg_group group = {0};
    rg_box_walk walk = rg_box_first_line(box);
    for (int moved = 0; moved >= 0;) {
        rg_mrg_group_set(&group, batch->lines, &state);
        batch->offsets[batch->lines++] = walk.offset;
        moved = rg_box_next_line(box, &walk);
        if (moved < 0 || batch->lines == RG_GROUP)
            draw_batch(batch, &group, places);
        if (moved >= 0)
            state = rg_mrg_skip(begun[moved], &jumps[moved]);
        for (int k = moved; k >= 0 && k < box->axes; k++)
            begun[k] = state;
    }
}
