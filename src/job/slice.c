#include "job/slice.h"

#include "cpu/cursor.h"
#include "job/backend.h"

enum { BUFFER_BYTES = 256 << 10 }; // stays in a core's own cache

typedef struct {
    rg_plan plan;
    rg_backend backend;
    rg_run slice;
    rg_take_values *take;
    void *context;
} slicer;

static randgrid_status take_next_tile(const slicer *self, rg_tile_stream *stream) {
    rg_tile tile;
    RG_TRY(rg_backend_status(&self->backend, stream->next(stream, &tile)));
    const rg_run part = rg_overlap(self->slice, tile.range);
    const size_t skipped = (part.first - tile.range.first) * self->plan.layout.value_bytes;
    return self->take(self->context, tile.values + skipped, part.count);
}

static randgrid_status by_tiles(const slicer *self) {
    const uint64_t first = self->slice.first / RG_TILE_VALUES;
    rg_run run = {first, rg_divide_up(rg_run_end(self->slice), RG_TILE_VALUES) - first};
    const rg_run_list tiles = rg_run_list_of(&run);
    rg_tile_stream *stream;
    RG_TRY(rg_backend_stream(&self->backend, &self->plan, &tiles, &stream));
    randgrid_status status = RANDGRID_OK;
    for (uint64_t k = 0; k < tiles.total && status == RANDGRID_OK; k++)
        status = take_next_tile(self, stream);
    stream->close(stream);
    return status;
}

static randgrid_status by_cursor(const slicer *self) {
    const size_t most = BUFFER_BYTES / self->plan.layout.value_bytes;
    const uint64_t end = rg_run_end(self->slice);
    rg_cursor cursor;
    RG_TRY(rg_cursor_open(&cursor, &self->plan, self->backend.kernels));
    char *buffer = aligned_alloc(4096, BUFFER_BYTES);
    randgrid_status status = buffer ? RANDGRID_OK : RG_NO_MEMORY();
    for (uint64_t first = self->slice.first; status == RANDGRID_OK && first < end; first += most) {
        const rg_run part = {first, rg_smaller(most, end - first)};
        status = rg_cursor_fill(&cursor, part, buffer);
        if (status == RANDGRID_OK)
            status = self->take(self->context, buffer, part.count);
    }
    free(buffer);
    rg_cursor_close(&cursor);
    return status;
}

randgrid_status rg_job_slice(const rg_job *job, const randgrid_recipe *recipe, rg_run slice,
                             rg_take_values *take, void *context) {
    slicer self = {.slice = slice, .take = take, .context = context};
    RG_TRY(rg_plan_make(recipe, &self.plan));
    RG_TRY(rg_backend_choose_alone(job, &self.backend));
    if (slice.count == 0)
        return RANDGRID_OK;
    // With slow jumps, threads that took tiles in turn would each step through all of them.
    const bool threads_help = self.backend.threads > 1 && !self.plan.generator->has_slow_jumps;
    return self.backend.is_gpu || threads_help ? by_tiles(&self) : by_cursor(&self);
}
