#include "job/without_file.h"

#include "cpu/cursor.h"
#include "job/tile_loop.h"
#include "recipe/request.h"

static randgrid_status choose_backend(const rg_job *job, rg_named_recipes datasets,
                                      rg_backend *backend, rg_backend_summary *backends) {
    double cpu_seconds = 0;
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        RG_PLAN(plan);
        if (dataset->sets_from_ranks)
            RG_TRY(rg_take_sets_from_ranks(&dataset->recipe, (uint64_t)job->team->size));
        RG_TRY(rg_team_agree(job->team, rg_plan_of_resolved(&dataset->recipe, &plan)));
        cpu_seconds += rg_cpu_seconds_for(job, &plan);
        if (dataset < datasets.items + datasets.count - 1)
            continue;
        RG_TRY(rg_backend_choose(job, cpu_seconds, backend));
        rg_summarize_backends(job, backend, &plan, backends);
    }
    return RANDGRID_OK;
}

static randgrid_status find_digests(const rg_team *team, rg_named_recipes datasets,
                                    const rg_backend *backend, rg_progress *progress) {
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        RG_PLAN(plan);
        RG_TRY(rg_team_agree(team, rg_plan_of_resolved(&dataset->recipe, &plan)));
        const rg_tile_loop loop = {
            .layout = &plan.layout, .plan = &plan, .backend = backend, .progress = progress};
        RG_TRY(rg_digest_all_tiles(team, &loop, &dataset->digest));
    }
    return RANDGRID_OK;
}

randgrid_status rg_job_digest(const rg_job *job, rg_named_recipes datasets,
                              rg_backend_summary *backends) {
    rg_backend backend;
    RG_TRY(choose_backend(job, datasets, &backend, backends));
    rg_progress progress = rg_progress_begin(job, 0, (double)rg_total_bytes(datasets));
    const randgrid_status status = find_digests(job->team, datasets, &backend, &progress);
    rg_progress_end(&progress);
    return status;
}

enum { BUFFER_BYTES = 256 << 10 }; // A buffer of this size stays in a core's own cache.

typedef struct {
    rg_plan plan;
    rg_backend backend;
    rg_run slice;
    rg_take_values *take;
    void *context;
    rg_cursor cursor;
    char *buffer;
    uint64_t wanted; // how many values are still to be made
} slicer;

static randgrid_status take_part_of_tile(void *context, const rg_tile *tile) {
    const slicer *self = context;
    const rg_run part = rg_overlap(self->slice, tile->range);
    const size_t skipped = (part.first - tile->range.first) * self->plan.layout.value_bytes;
    return self->take(self->context, tile->values + skipped, part.count);
}

static randgrid_status by_tiles(slicer *self) {
    const uint64_t first = self->slice.first / RG_TILE_VALUES;
    rg_run run = {first, rg_divide_up(rg_run_end(self->slice), RG_TILE_VALUES) - first};
    const rg_run_list tiles = rg_run_list_of(&run);
    const rg_tile_loop loop = {.layout = &self->plan.layout,
                               .plan = &self->plan,
                               .backend = &self->backend,
                               .needs_values = true,
                               .use = take_part_of_tile,
                               .context = self};
    return rg_for_each_tile(&loop, &tiles);
}

// Cuts the box along `axis`, and the later ones if need be, into parts that fit the buffer.
static randgrid_status in_parts(slicer *self, rg_box box, int axis) { // NOLINT(misc-no-recursion)
    const size_t most = BUFFER_BYTES / self->plan.layout.value_bytes;
    const uint64_t size = rg_box_size(&box);
    if (size <= most) {
        const size_t count = rg_min_u64(size, self->wanted);
        box.offset = 0;
        self->wanted -= count;
        RG_TRY(rg_cursor_fill_box(&self->cursor, &box, self->buffer));
        return self->take(self->context, self->buffer, count);
    }
    const uint64_t length = box.axis[axis].count;
    const uint64_t at_once = rg_max_u64(1, most / (size / length));
    for (uint64_t first = 0; first < length && self->wanted > 0; first += at_once) {
        const rg_run kept = {first, rg_min_u64(at_once, length - first)};
        RG_TRY(in_parts(self, rg_box_part(&box, axis, kept), axis + 1));
    }
    return RANDGRID_OK;
}

static randgrid_status by_cursor(slicer *self, const rg_box *box) {
    self->cursor = rg_cursor_of(&self->plan, self->backend.kernels);
    self->buffer = aligned_alloc(4096, BUFFER_BYTES);
    const randgrid_status status = self->buffer ? in_parts(self, *box, 0) : RG_NO_MEMORY();
    free(self->buffer);
    rg_cursor_close(&self->cursor);
    return status;
}

randgrid_status rg_job_slice(const rg_job *job, const randgrid_recipe *recipe, const rg_box *box,
                             uint64_t max_values, rg_take_values *take, void *context) {
    RG_PLAN(plan);
    RG_TRY(rg_plan_of_resolved(recipe, &plan));
    slicer self = {.plan = plan, .take = take, .context = context};
    RG_TRY(rg_backend_choose_alone(job, &self.backend));
    self.wanted = rg_min_u64(max_values, rg_box_size(box));
    if (self.wanted == 0)
        return RANDGRID_OK;
    if (rg_box_in_runs(box).axes > 0)
        return by_cursor(&self, box);
    self.slice = (rg_run){box->first, self.wanted};
    const rg_box run = rg_box_of_run(self.slice);
    // With slow jumps, threads that took tiles in turn would each step through all of them.
    const bool threads_help = self.backend.threads > 1 && !self.plan.generator->has_slow_jumps;
    return self.backend.is_gpu || threads_help ? by_tiles(&self) : by_cursor(&self, &run);
}
