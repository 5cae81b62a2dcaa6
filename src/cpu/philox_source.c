// Philox's uniforms in storage order. A block is four consecutive draws of one path, so the shape
// decides how a window is made:
//
//   sequential   nt = 1: along each path, in place
//   across       a substream for each of many paths: a lane for each path, straight into the rows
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

// Makes `count` uniforms along one path. It may write up to one vector after the last.
static void run_along(const rg_philox_grid *grid, const rg_kernels *kernels, rg_place start,
                      size_t count, uint32_t *uniforms) {
    const size_t words = grid->draws_per_value;
    const rg_philox_place place = rg_philox_locate(grid, start.path, start.point);
    // After an odd offset a pair of draws may lie in two blocks, so the pairs are joined
    // afterwards.
    const bool joins_later = place.phase % words != 0;
    const rg_philox_blocks blocks = {place.substream, place.block, 1,
                                     rg_divide_up(place.phase + count * words, 4),
                                     joins_later ? 1 : words};
    // The first block may begin before the first uniform, so the words there are put back.
    uint32_t before[4];
    memcpy(before, uniforms - 4, sizeof before);
    kernels->philox_along(&grid->keys, &blocks, 0, uniforms - place.phase);
    memcpy(uniforms - 4, before, sizeof before);
    if (joins_later)
        kernels->pair_up(uniforms, count);
}

// Does the same for the same points of several adjacent paths, whose rows are `pitch` words apart.
static void run_along_paths(const rg_philox_grid *grid, const rg_kernels *kernels, rg_place start,
                            size_t paths, size_t count, size_t pitch, uint32_t *uniforms) {
    const size_t words = grid->draws_per_value;
    const rg_philox_place place = rg_philox_locate(grid, start.path, start.point);
    if (grid->path_substreams && place.phase == 0) {
        const rg_philox_blocks blocks = {place.substream, place.block, paths,
                                         rg_divide_up(count * words, 4), words};
        kernels->philox_along(&grid->keys, &blocks, pitch, uniforms);
    } else if (pitch == grid->path_draws && count == grid->np) {
        run_along(grid, kernels, start, paths * count, uniforms);
    } else {
        for (size_t k = 0; k < paths; k++)
            run_along(grid, kernels, (rg_place){start.path + k, start.point}, count,
                      uniforms + k * pitch);
    }
}

// Going across takes a substream for each path, and no pair of draws that lies in two blocks.
static bool can_go_across(const rg_philox_grid *grid, uint64_t paths) {
    return grid->path_substreams && grid->phase % grid->draws_per_value == 0 &&
           paths >= NARROWEST_ACROSS;
}

// Makes `count` points of several adjacent paths. Each point has a row, and the rows are `pitch`
// words apart.
static void run_across(const rg_philox_grid *grid, const rg_kernels *kernels, rg_place start,
                       size_t paths, size_t count, size_t pitch, uint32_t *uniforms) {
    const size_t words = grid->draws_per_value;
    const rg_philox_place place = rg_philox_locate(grid, start.path, start.point);
    rg_philox_blocks blocks = {place.substream, place.block, paths, 1, words};
    for (size_t point = 0, w = place.phase; point < count; w = 0, blocks.first_block++) {
        uint32_t *rows[4] = {NULL};
        for (; w < 4 && point < count; w += words)
            rows[w] = uniforms + point++ * pitch;
        kernels->philox_across(&grid->keys, &blocks, rows);
    }
}

typedef struct {
    rg_source source;
    rg_philox_grid grid;
    // The rows and blocks of the dataset in a full window. If there are several blocks, they are
    // whole.
    size_t rows, blocks;
    uint32_t *scratch;
    alignas(64) uint32_t memory[];
} philox_source;

// A further path is begun only if it fits whole, so that later windows start at the start of a
// path.
static randgrid_status move_sequential(rg_source *source, uint64_t index) {
    const philox_source *self = (philox_source *)source;
    const rg_philox_grid *grid = &self->grid;
    const rg_place start = {index / grid->np, index % grid->np};
    const size_t count = rg_min_u64(grid->np - start.point, self->rows);
    const size_t paths = count == grid->np ? self->rows / count : 1;
    run_along_paths(grid, source->kernels, start, paths, count, count * grid->draws_per_value,
                    source->uniforms);
    source->window = (rg_run){index, paths * count};
    return RANDGRID_OK;
}

// The kernel must not write past the caller's array. So this makes some whole paths, or a part of
// one path, only as far as there is room for the spill or there is no spill.
static size_t pass(rg_source *source, size_t count, uint32_t *uniforms) {
    const rg_philox_grid *grid = &((philox_source *)source)->grid;
    const size_t words = grid->draws_per_value;
    const uint64_t next = rg_run_end(source->window);
    const rg_place start = {next / grid->np, next % grid->np};
    const rg_philox_place place = rg_philox_locate(grid, start.path, start.point);
    if (place.phase != 0 || count < WINDOW_DRAWS / 2)
        return 0;
    const size_t length = rg_min_u64(grid->np - start.point, count - count % RG_GROUP);
    const size_t blocks = rg_divide_up(length * words, 4);
    // Where the number of a block carries into its high word, the kernel begins a new vector.
    const bool spills =
        length * words % RG_GROUP != 0 || (place.block ^ (place.block + blocks)) >> 32;
    const size_t room = spills ? count - RG_GROUP : count;
    const size_t paths =
        rg_min_u64(room / length, length == grid->np && grid->path_substreams ? SIZE_MAX : 1);
    source->kernels->philox_along(
        &grid->keys, &(rg_philox_blocks){place.substream, place.block, paths, blocks, words},
        length * words, uniforms);
    source->window = (rg_run){next + paths * length, 0};
    return paths * length;
}

static randgrid_status move_short_paths(rg_source *source, uint64_t index) {
    const philox_source *self = (philox_source *)source;
    const uint64_t np = self->grid.np;
    const size_t words = self->grid.draws_per_value;
    const size_t paths = self->blocks;
    const rg_uniform_matrix by_point = {self->scratch, np, paths, paths * words, words};
    run_across(&self->grid, source->kernels, (rg_place){index / np, 0}, paths, np, by_point.pitch,
               np == 1 ? source->uniforms : self->scratch);
    if (np > 1)
        source->kernels->transpose(&by_point, np * words, source->uniforms);
    source->window = (rg_run){index - index % np, paths * np};
    return RANDGRID_OK;
}

static void make_transposed(const philox_source *self, rg_place start, size_t count, uint32_t *to) {
    const rg_philox_grid *grid = &self->grid;
    const size_t words = grid->draws_per_value;
    for (size_t first = rg_round_up(grid->nt, LINES); first > 0;) {
        first -= LINES;
        const rg_uniform_matrix by_path = {self->scratch, rg_min_u64(LINES, grid->nt - first),
                                           count, count * words, words};
        run_along_paths(grid, self->source.kernels, (rg_place){start.path + first, start.point},
                        by_path.rows, count, by_path.pitch, self->scratch);
        self->source.kernels->transpose(&by_path, grid->nt * words, to + first * words);
    }
}

static randgrid_status move_rows(rg_source *source, uint64_t index) {
    const philox_source *self = (philox_source *)source;
    const rg_philox_grid *grid = &self->grid;
    const size_t pitch = grid->nt * grid->draws_per_value;
    const uint64_t block = index / grid->nt / grid->np;
    const uint64_t point = index / grid->nt % grid->np / self->rows * self->rows;
    const size_t rows = rg_min_u64(self->rows, grid->np - point);
    for (size_t k = 0; k < self->blocks; k++) {
        const rg_place start = {(block + k) * grid->nt, point};
        uint32_t *to = source->uniforms + k * rows * pitch;
        if (can_go_across(grid, grid->nt))
            run_across(grid, source->kernels, start, grid->nt, rows, pitch, to);
        else
            make_transposed(self, start, rows, to);
    }
    source->window =
        (rg_run){(block * grid->np + point) * grid->nt, self->blocks * rows * grid->nt};
    return RANDGRID_OK;
}

typedef struct {
    randgrid_status (*move)(rg_source *source, uint64_t index);
    size_t rows, blocks, scratch_words;
} window_shape;

static window_shape shape_of(const rg_philox_grid *grid) {
    const size_t words = grid->draws_per_value;
    if (grid->nt == 1 && grid->np * words < SHORT_PATH && can_go_across(grid, grid->nb)) {
        const size_t paths = WINDOW_DRAWS / (grid->np * words) / RG_GROUP * RG_GROUP;
        return (window_shape){move_short_paths, grid->np, paths, WINDOW_DRAWS};
    }
    if (grid->nt == 1)
        return (window_shape){move_sequential, WINDOW_DRAWS / words, 1, 0};
    const bool goes_across = can_go_across(grid, grid->nt);
    const size_t fitting = 2 * (size_t)WINDOW_DRAWS / grid->nt;
    const size_t draws =
        goes_across ? fitting
                    : rg_min_u64(rg_max_u64(fitting, RUN_DRAWS), MAX_TRANSPOSED / grid->nt);
    const size_t rows = rg_min_u64(grid->np, rg_max_u64(4, draws / 4 * 4) / words);
    const size_t blocks =
        rows == grid->np ? rg_max_u64(1, WINDOW_DRAWS / (rows * grid->nt * words)) : 1;
    return (window_shape){move_rows, rows, blocks, goes_across ? 0 : LINES * rows * words};
}

static rg_source *open_source(const rg_plan *plan, const rg_kernels *kernels) {
    const rg_philox_grid grid = rg_philox_grid_simplified(&plan->grid.philox);
    const window_shape shape = shape_of(&grid);
    const size_t window_words = shape.blocks * shape.rows * grid.nt * grid.draws_per_value;
    const size_t scratch_at = SPILL + rg_round_up(window_words, RG_GROUP) + SPILL;
    philox_source *self = rg_source_memory(
        sizeof *self + (scratch_at + shape.scratch_words + SPILL) * sizeof(uint32_t));
    if (!self)
        return NULL;
    self->source = (rg_source){.kernels = kernels,
                               .uniforms = self->memory + SPILL,
                               .move = shape.move,
                               .pass = shape.move == move_sequential ? pass : NULL};
    self->grid = grid;
    self->rows = shape.rows;
    self->blocks = shape.blocks;
    self->scratch = self->memory + scratch_at;
    return &self->source;
}

static void draw_lines(rg_line_batch *batch) {
    const rg_philox_grid *grid = &batch->plan->grid.philox;
    const rg_box *box = &batch->box;
    rg_box_walk walk = rg_box_first_line(box);
    for (bool more = true; more;) {
        run_along(
            grid, batch->kernels, rg_place_of(&batch->plan->layout, walk.index), box->line.count,
            rg_batch_uniforms(batch) + batch->lines * box->line.count * grid->draws_per_value);
        batch->offsets[batch->lines++] = walk.offset;
        more = rg_box_next_line(box, &walk) >= 0;
        if (!more || batch->lines == RG_GROUP)
            rg_batch_store(batch);
    }
}

// The kernel takes only consecutive substreams.
static bool suits_column(const rg_plan *plan, uint64_t paths, uint64_t path_step) {
    return path_step == 1 && can_go_across(&plan->grid.philox, paths);
}

static void draw_column(rg_line_batch *batch, const rg_column *column) {
    for (uint64_t done = 0; done < column->paths; done += column->at_once) {
        const rg_run paths = {done, rg_min_u64(column->at_once, column->paths - done)};
        run_across(&batch->plan->grid.philox, batch->kernels,
                   (rg_place){column->corner.path + done, column->corner.point}, paths.count,
                   batch->box.line.count, column->pitch, rg_batch_uniforms(batch));
        rg_column_store(batch, column, paths);
    }
}

const rg_cpu_family rg_philox_cpu = {open_source, draw_lines, suits_column, draw_column};
