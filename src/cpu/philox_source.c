// Philox's draws in storage order. A block is four consecutive draws of one path, so the shape
// decides how a window is made:
//
//   sequential   nt = 1: along each path, in place
//   across       a substream for each of many paths: a lane for each path, straight into four rows
//   short paths  nt = 1 with only a few draws in each substream: across, and then transposed
//   transposed   any other: along each path, and then transposed
//
// The kernels write whole vectors, so they spill past the end of a row. Everything here is made in
// an order in which the right words come after the spill.
#include "cpu/source.h"
#include "generators/generator.h"

enum {
    WINDOW_DRAWS = 2048,
    NARROWEST_ACROSS = 6, // paths
    SHORT_PATH = 32,      // draws
    RUN_DRAWS = 192,      // along a path, before transposing
    MAX_TRANSPOSED = 1 << 16,
    LINES = 16, // paths transposed at once
    SPILL = 2 * RG_GROUP,
};

typedef struct {
    rg_source source;
    rg_philox_grid grid;
    // The rows and blocks of the dataset in a full window. If there are several blocks, they are
    // whole.
    size_t rows, blocks;
    uint32_t *places; // where in the window each draw of a path goes
    uint32_t *scratch;
    alignas(64) uint32_t memory[];
} philox_source;

// Makes `count` draws along one path. It may also write up to three words before `draws`, and up to
// one vector after the last draw.
static void run_along(const rg_philox_grid *grid, const rg_kernels *kernels, rg_place start,
                      size_t count, uint32_t *draws) {
    const rg_philox_place place = rg_philox_locate(grid, start.path, start.point);
    kernels->philox_along(&grid->keys, place.substream, place.block, (place.phase + count + 3) / 4,
                          draws - place.phase);
}

// Does what run_along() does, but leaves the words before `draws` as they were.
static void run_after(const rg_philox_grid *grid, const rg_kernels *kernels, rg_place start,
                      size_t count, uint32_t *draws) {
    uint32_t before[4];
    memcpy(before, draws - 4, sizeof before);
    run_along(grid, kernels, start, count, draws);
    memcpy(draws - 4, before, sizeof before);
}

// Makes `count` draws of each of `paths` adjacent paths. Their draws number k go to to + places[k]
// or, if `places` is NULL, to to + k * stride.
static void run_across(const rg_philox_grid *grid, const rg_kernels *kernels, uint64_t path,
                       size_t paths, uint64_t point, size_t count, uint32_t *to,
                       const uint32_t *places, size_t stride, uint32_t *unwanted) {
    const rg_philox_place place = rg_philox_locate(grid, path, point);
    for (size_t block = 0; 4 * block < place.phase + count; block++) {
        uint32_t *rows[4];
        for (size_t w = 0; w < 4; w++) {
            const size_t k = 4 * block + w - place.phase;
            rows[w] = k >= count ? unwanted : to + (places ? places[k] : k * stride);
        }
        const int words = (int)rg_min_u64(4, place.phase + count - 4 * block);
        kernels->philox_across(&grid->keys, place.substream, paths, place.block + block, rows,
                               words);
    }
}

// Returns where draws are to be made in their own order. At resolution 53 that is the scratch
// space, from which each value's two draws are separated afterwards.
static uint32_t *in_draw_order(const philox_source *self) {
    return self->grid.draws_per_value == 2 ? self->scratch : self->source.first;
}

static randgrid_status end_window(philox_source *self, rg_run window) {
    rg_source *source = &self->source;
    if (self->grid.draws_per_value == 2)
        source->kernels->unzip(self->scratch, window.count, source->first, source->second);
    source->window = window;
    return RANDGRID_OK;
}

static randgrid_status move_sequential(rg_source *source, uint64_t index) {
    philox_source *self = (philox_source *)source;
    const uint64_t np = self->grid.np;
    const size_t d = self->grid.draws_per_value;
    uint32_t *draws = in_draw_order(self);
    size_t made = 0;
    // A further path is begun only if it fits whole, so that later windows start at the start of a
    // path.
    for (uint64_t path = index / np, point = index % np; made == 0 || made + np <= self->rows;
         path++, point = 0) {
        const size_t count = rg_min_u64(np - point, self->rows - made);
        run_after(&self->grid, source->kernels, (rg_place){path, point}, count * d,
                  draws + made * d);
        made += count;
    }
    return end_window(self, (rg_run){index, made});
}

static size_t pass(rg_source *source, size_t count, uint32_t *draws) {
    const philox_source *self = (philox_source *)source;
    const uint64_t next = rg_run_end(source->window);
    const uint64_t point = next % self->grid.np;
    const size_t whole = rg_min_u64(count, self->grid.np - point) / RG_GROUP * RG_GROUP;
    const rg_philox_place place = rg_philox_locate(&self->grid, next / self->grid.np, point);
    // Where the counter carries into its second word, the kernel starts a new vector, which could
    // spill past the caller's array.
    if (whole < WINDOW_DRAWS / 2 || place.phase != 0 ||
        (place.block ^ (place.block + whole / 4)) >> 32)
        return 0;
    source->kernels->philox_along(&self->grid.keys, place.substream, place.block, whole / 4, draws);
    source->window = (rg_run){next + whole, 0};
    return whole;
}

static randgrid_status move_short_paths(rg_source *source, uint64_t index) {
    philox_source *self = (philox_source *)source;
    const uint64_t np = self->grid.np;
    const size_t count = np * self->grid.draws_per_value;
    const size_t paths = self->blocks;
    uint32_t *rows = self->scratch + WINDOW_DRAWS + SPILL;
    run_across(&self->grid, source->kernels, index / np, paths, 0, count,
               count == 1 ? source->first : rows, NULL, paths, rows + count * paths);
    if (count > 1)
        source->kernels->scatter(rows, paths, count, paths, self->places, in_draw_order(self));
    return end_window(self, (rg_run){index - index % np, paths * np});
}

static void make_across(const philox_source *self, uint64_t path, uint64_t point, size_t count,
                        uint32_t *to) {
    run_across(&self->grid, self->source.kernels, path, self->grid.nt, point, count, to,
               self->places, 0, self->scratch);
}

static void make_transposed(const philox_source *self, uint64_t path, uint64_t point, size_t count,
                            uint32_t *to) {
    const rg_philox_grid *grid = &self->grid;
    const bool adjacent = count == grid->path_draws;
    const size_t stride = adjacent ? count : count + SPILL;
    for (size_t first = rg_round_up(grid->nt, LINES); first > 0;) {
        first -= LINES;
        const size_t lines = rg_min_u64(LINES, grid->nt - first);
        for (size_t line = 0; line < (adjacent ? 1 : lines); line++)
            run_along(grid, self->source.kernels, (rg_place){path + first + line, point},
                      adjacent ? lines * count : count, self->scratch + line * stride);
        self->source.kernels->scatter(self->scratch, stride, lines, count, self->places,
                                      to + first);
    }
}

static bool goes_across(const rg_philox_grid *grid) {
    return grid->path_substreams && grid->nt >= NARROWEST_ACROSS;
}

static randgrid_status move_rows(rg_source *source, uint64_t index) {
    const philox_source *self = (philox_source *)source;
    const rg_philox_grid *grid = &self->grid;
    const uint64_t block = index / grid->nt / grid->np;
    const uint64_t point = index / grid->nt % grid->np / self->rows * self->rows;
    const size_t rows = rg_min_u64(self->rows, grid->np - point);
    for (size_t k = 0; k < self->blocks; k++)
        (goes_across(grid) ? make_across : make_transposed)(self, (block + k) * grid->nt, point,
                                                            rows * grid->draws_per_value,
                                                            source->first + k * rows * grid->nt);
    source->window =
        (rg_run){(block * grid->np + point) * grid->nt, self->blocks * rows * grid->nt};
    return RANDGRID_OK;
}

typedef struct {
    randgrid_status (*move)(rg_source *source, uint64_t index);
    size_t rows, blocks, scratch_words;
} window_shape;

static window_shape shape_of(const rg_philox_grid *grid) {
    const size_t d = grid->draws_per_value;
    if (grid->nt == 1 && grid->nb > 1 && grid->np * d < SHORT_PATH) {
        const size_t paths = WINDOW_DRAWS / (grid->np * d) / RG_GROUP * RG_GROUP;
        return (window_shape){move_short_paths, grid->np, paths, 3 * (size_t)WINDOW_DRAWS + SPILL};
    }
    if (grid->nt == 1)
        return (window_shape){move_sequential, WINDOW_DRAWS / d, 1, WINDOW_DRAWS};
    const size_t fitting = 2 * (size_t)WINDOW_DRAWS / grid->nt;
    const size_t draws =
        goes_across(grid) ? fitting
                          : rg_min_u64(rg_max_u64(fitting, RUN_DRAWS), MAX_TRANSPOSED / grid->nt);
    const size_t rows = rg_min_u64(grid->np, rg_max_u64(4, draws / 4 * 4) / d);
    const size_t blocks =
        rows == grid->np ? rg_max_u64(1, WINDOW_DRAWS / (rows * grid->nt * d)) : 1;
    return (window_shape){move_rows, rows, blocks,
                          goes_across(grid) ? grid->nt : LINES * (rows * d + SPILL)};
}

static rg_source *open_source(const rg_plan *plan, const rg_kernels *kernels) {
    const rg_philox_grid grid = rg_philox_grid_simplified(&plan->grid.philox);
    const window_shape shape = shape_of(&grid);
    const size_t d = grid.draws_per_value;
    const size_t plane = rg_round_up(shape.blocks * shape.rows * grid.nt, RG_GROUP) + SPILL;
    const bool by_path = shape.move == move_short_paths;
    const size_t places = by_path ? shape.blocks : grid.nt > 1 ? shape.rows * d : 0;
    const size_t scratch_at = SPILL + d * plane;
    const size_t places_at = scratch_at + shape.scratch_words + SPILL;
    philox_source *self = rg_source_memory(sizeof *self + (places_at + places) * sizeof(uint32_t));
    if (!self)
        return NULL;
    self->source = (rg_source){.kernels = kernels,
                               .first = self->memory + SPILL,
                               .second = self->memory + SPILL + plane,
                               .move = shape.move,
                               .pass = shape.move == move_sequential ? pass : NULL};
    self->grid = grid;
    self->rows = shape.rows;
    self->blocks = shape.blocks;
    self->scratch = self->memory + scratch_at;
    self->places = self->memory + places_at;
    for (size_t k = 0; k < places; k++)
        self->places[k] = (uint32_t)(by_path ? k * grid.np * d : k / d * grid.nt + k % d * plane);
    return &self->source;
}

static void draw_lines(rg_line_batch *batch) {
    const rg_philox_grid *grid = &batch->plan->grid.philox;
    const rg_box *box = &batch->box;
    const size_t count = box->line.count * grid->draws_per_value;
    uint32_t *draws =
        grid->draws_per_value == 2 ? batch->scratch + RG_BATCH_SPILL : rg_batch_plane(batch, 0);
    rg_box_walk walk = rg_box_first_line(box);
    for (bool more = true; more;) {
        const rg_place start = rg_place_of(&batch->plan->layout, walk.index);
        run_after(grid, batch->kernels, start, count, draws + batch->lines * count);
        batch->offsets[batch->lines++] = walk.offset;
        more = rg_box_next_line(box, &walk) >= 0;
        if (more && batch->lines < RG_GROUP)
            continue;
        if (grid->draws_per_value == 2)
            batch->kernels->unzip(draws, batch->lines * box->line.count, rg_batch_plane(batch, 0),
                                  rg_batch_plane(batch, 1));
        rg_batch_store(batch);
    }
}

// The kernel takes only consecutive substreams.
static bool suits_column(const rg_plan *plan, uint64_t paths, uint64_t path_step) {
    return plan->grid.philox.path_substreams && path_step == 1 && paths >= NARROWEST_ACROSS;
}

static void draw_column(rg_line_batch *batch, const rg_column *column) {
    const rg_philox_grid *grid = &batch->plan->grid.philox;
    for (uint64_t done = 0; done < column->paths; done += column->at_once) {
        const rg_run paths = {done, rg_min_u64(column->at_once, column->paths - done)};
        run_across(grid, batch->kernels, column->corner.path + done, paths.count,
                   column->corner.point, batch->box.line.count * grid->draws_per_value,
                   rg_batch_plane(batch, 0), batch->words, 0, batch->scratch);
        rg_column_store(batch, column, paths);
    }
}

const rg_cpu_family rg_philox_cpu = {open_source, draw_lines, suits_column, draw_column};
