// The stage works on a batch of a few paths at a time, and on only a part of each path. With a
// bridge, the part is the smallest subtree that suits the points that are wanted and fits in the
// cache. Without one, it is some steps. So the memory is the same for any recipe, and a short slice
// of a long path is quick.
#include "cpu/stage.h"

enum {
    MAX_IN_PART = 1 << 14, // the most values of one path in a part
    // A batch usually has only so many values that it stays in the first-level cache. It is made as
    // large as it can be if it needs more to be efficient: for a correlation of many factors, and
    // for the columns that a few steps of many paths are drawn as.
    USUAL_BATCH = 1 << 11,
    MANY_FACTORS = 32,
    MANY_PATHS = 128,
    FEW_STEPS = 16,
    // This leaves space for the normals of a subtree's ancestors, and for the kernel's spill.
    ROOM = MAX_IN_PART + 17 * RG_MAX_FACTORS + RG_GROUP,
};

struct rg_stager {
    rg_plan before;
    rg_plain_cursor cursor;
    rg_stage stage;

    uint32_t level;              // the depth in the bridge of the subtrees that are used
    size_t max_steps, max_paths; // in a batch
    // Paths usually lie end to end in a batch. If they are interleaved, each step has its values
    // for all the paths together, and the kernel takes those as the factors of a single path.
    bool is_interleaved;
    rg_stage_batch batch;
    rg_box_axis across;   // the batch's paths
    uint64_t first_value; // the number of the first value of the batch's first path
    rg_run points;        // the points of each path that are now in `values`
    const char *values;   // one of the two arrays below

    alignas(64) double normals[ROOM], spare[ROOM];
};

rg_stager *rg_stager_open(const rg_plan *plan, const rg_kernels *kernels) {
    rg_stager *self = aligned_alloc(alignof(rg_stager), sizeof *self);
    if (!self)
        return NULL;
    self->before = rg_plan_before_stage(plan);
    self->cursor = (rg_plain_cursor){.plan = &self->before, .kernels = kernels};
    self->stage = plan->stage;
    self->batch = (rg_stage_batch){&self->stage, .normals = self->normals, .spare = self->spare};
    return self;
}

void rg_stager_close(rg_stager *stager) {
    if (stager)
        rg_plain_cursor_close(&stager->cursor);
    free(stager);
}

// A smaller subtree takes fewer normals, but they lie in more runs, each of which is drawn by
// itself. So a subtree has fewer than FEW_STEPS steps only if there are many paths to share that
// cost.
static void choose_parts(rg_stager *self, const rg_box *points, uint64_t paths) {
    const rg_stage *stage = &self->stage;
    const uint64_t wanted = rg_divide_up(rg_box_span(points), stage->factors);
    const uint64_t fitting = MAX_IN_PART / stage->factors;
    const uint64_t fewest_steps = rg_max_u64(paths >= MANY_PATHS ? 1 : FEW_STEPS, 2 * wanted - 1);
    self->level = 0;
    while (stage->has_bridge && (rg_divide_up(stage->steps, 1U << self->level) > fitting ||
                                 stage->steps >> (self->level + 1) >= fewest_steps))
        self->level++;
    const size_t batch_values =
        stage->factors >= MANY_FACTORS || self->level > 0 || wanted < stage->steps ? MAX_IN_PART
                                                                                   : USUAL_BATCH;
    self->max_steps = stage->has_bridge ? rg_divide_up(stage->steps, 1U << self->level)
                                        : rg_min_u64(wanted, batch_values / stage->factors);
    self->batch.normals_pitch = (self->max_steps + self->level) * stage->factors;
    self->is_interleaved =
        !stage->has_correlation && paths >= MANY_PATHS && self->max_steps < FEW_STEPS;
    self->max_paths = rg_max_u64(1, batch_values / self->batch.normals_pitch);
}

// Draws the normals of `count` steps, from step `first` on, to step `place` of each path's part.
static randgrid_status draw(rg_stager *self, uint64_t first, size_t count, size_t place) {
    const uint64_t factors = self->stage.factors;
    const uint64_t nt = self->before.layout.nt;
    const size_t path_stride = self->is_interleaved ? 1 : self->batch.normals_pitch;
    const size_t point_stride = self->is_interleaved ? self->across.count : 1;
    rg_box box = {self->first_value + first * factors * nt, place * factors * point_stride,
                  .line = {count > 0, 1, 1}};
    if (self->across.count > 1)
        box.axis[box.axes++] = (rg_box_axis){self->across.count, self->across.step, path_stride};
    if (count * factors > 1)
        box.axis[box.axes++] = (rg_box_axis){count * factors, nt, point_stride};
    return rg_plain_fill_box(&self->cursor, &box, self->normals);
}

static randgrid_status draw_subtree(rg_stager *self, uint64_t step) {
    rg_subtree tree = {.steps = (uint32_t)self->stage.steps};
    while (tree.level < self->level)
        tree = rg_half_of(tree, step >= tree.first_step + tree.steps / 2);
    self->batch.tree = tree;
    // Runs of normals that follow on from each other are drawn as one. The normals of a whole path
    // then take a single call.
    rg_normals pending = {0, 1};
    size_t place = 0;
    for (uint32_t level = 0; level <= self->stage.last_level; level++) {
        const rg_normals next = rg_normals_of(&self->stage, tree, level);
        if (next.first != pending.first + pending.count) {
            RG_TRY(draw(self, pending.first, pending.count, place));
            place += pending.count;
            pending = (rg_normals){next.first, 0};
        }
        pending.count += next.count;
    }
    return draw(self, pending.first, pending.count, place);
}

static randgrid_status make_part(rg_stager *self, uint64_t point) {
    const rg_stage *stage = &self->stage;
    uint64_t step = point / stage->factors;
    if (stage->has_bridge) {
        RG_TRY(draw_subtree(self, step));
        step = self->batch.tree.first_step;
    } else {
        self->batch.tree.steps = (uint32_t)rg_min_u64(self->max_steps, stage->steps - step);
        self->batch.normals_pitch = (size_t)self->batch.tree.steps * stage->factors;
        RG_TRY(draw(self, step, self->batch.tree.steps, 0));
    }
    self->values =
        self->cursor.kernels->stage(&self->batch, self->before.layout.value_bytes == sizeof(float));
    self->points =
        (rg_run){step * stage->factors, (uint64_t)self->batch.tree.steps * stage->factors};
    return RANDGRID_OK;
}

RG_INLINE void copy_as(const rg_stager *self, size_t bytes, rg_run points, uint64_t stride,
                       char *to) {
    const size_t paths = self->across.count;
    const size_t from_pitch = self->is_interleaved ? 1 : self->points.count;
    const size_t from_stride = self->is_interleaved ? paths : 1;
    const size_t to_pitch = self->across.stride;
    const char *from = self->values + (points.first - self->points.first) * from_stride * bytes;
    const bool has_runs = points.count == 1 || (stride == 1 && from_stride == 1);
    if (has_runs && points.count == from_pitch && from_pitch == to_pitch)
        memcpy(to, from, paths * points.count * bytes);
    else if (has_runs && points.count > 1)
        for (size_t path = 0; path < paths; path++)
            memcpy(to + path * to_pitch * bytes, from + path * from_pitch * bytes,
                   points.count * bytes);
    else
        for (size_t k = 0; k < points.count; k++)
            for (size_t path = 0; path < paths; path++)
                memcpy(to + (path * to_pitch + k * stride) * bytes,
                       from + (path * from_pitch + k * from_stride) * bytes, bytes);
}

static randgrid_status fill_batch(rg_stager *self, const rg_box *points, char *array) {
    const size_t bytes = self->before.layout.value_bytes;
    const rg_box_axis line = points->line;
    rg_box_walk walk = rg_box_first_line(points);
    self->batch.paths = self->is_interleaved ? 1 : self->across.count;
    self->batch.factors = self->stage.factors * (self->is_interleaved ? self->across.count : 1);
    self->points.count = 0;
    do {
        for (uint64_t done = 0; done < line.count;) {
            if (walk.index + done - self->points.first >= self->points.count)
                RG_TRY(make_part(self, walk.index + done));
            const rg_run ready =
                rg_overlap(self->points, (rg_run){walk.index + done, line.count - done});
            char *to = array + (walk.offset + done * line.stride) * bytes;
            if (bytes == sizeof(float))
                copy_as(self, sizeof(float), ready, line.stride, to);
            else
                copy_as(self, sizeof(double), ready, line.stride, to);
            done += ready.count;
        }
    } while (rg_box_next_line(points, &walk) >= 0);
    return RANDGRID_OK;
}

randgrid_status rg_stager_fill(rg_stager *stager, const rg_box *box, void *array) {
    rg_box paths;
    rg_box points;
    rg_box_part_paths(box, &stager->before.layout, &paths, &points);
    if (paths.axes > 0)
        paths.line = paths.axis[--paths.axes];
    const rg_box_axis line = paths.line;
    choose_parts(stager, &points, line.count);
    const size_t at_once = stager->max_paths;
    rg_box_walk walk = rg_box_first_line(&paths);
    do {
        for (uint64_t done = 0; done < line.count; done += at_once) {
            stager->across =
                (rg_box_axis){rg_min_u64(at_once, line.count - done), line.step, line.stride};
            stager->first_value = walk.index + done * line.step;
            RG_TRY(fill_batch(stager, &points,
                              (char *)array + (walk.offset + done * line.stride) *
                                                  stager->before.layout.value_bytes));
        }
    } while (rg_box_next_line(&paths, &walk) >= 0);
    return RANDGRID_OK;
}
