// Sobol's draws in storage order. A window holds some points of each path of some blocks. From one
// path to the next, each coordinate changes by the XOR of only a column or two of direction
// numbers. So the coordinates are made along each path, from those of the path before.
#include "cpu/source.h"
#include "maths/sobol.h"

enum { WINDOW_DRAWS = 4096, LINES = 16, FEWEST_ROWS = 16 };

// Some coordinates of the latest path, before scrambling.
typedef struct {
    uint64_t point;
    size_t count;
    uint32_t code;
    uint32_t *reversed;
} walker;

// Makes `count` draws along one path. It may write up to one vector after the last.
static void draw_line(const rg_plan *plan, const rg_kernels *kernels, walker *at, rg_place start,
                      size_t count, uint32_t *draws) {
    const rg_sobol_grid *grid = &plan->grid.sobol;
    const uint32_t code = rg_sobol_code(grid, (uint32_t)start.path);
    if (start.point != at->point || count != at->count) {
        *at = (walker){start.point, count, 0, at->reversed};
        memset(at->reversed, 0, (count + RG_GROUP) * sizeof *at->reversed);
    }
    kernels->sobol_along(grid, (const uint32_t *)plan->generator_table.cells + start.point,
                         code ^ at->code, count, at->reversed, draws);
    at->code = code;
}

typedef struct {
    rg_source source;
    const rg_plan *plan;
    // The rows and blocks in a full window. If there are several blocks, they are whole.
    size_t rows, blocks;
    walker at;
    uint32_t *scratch;
    alignas(64) uint32_t memory[];
} sobol_source;

// The transposition spills into the next row, so the later paths come first.
static void draw_block(sobol_source *self, rg_place start, size_t rows, uint32_t *to) {
    const uint64_t nt = self->plan->layout.nt;
    const rg_kernels *kernels = self->source.kernels;
    const size_t stride = rows + RG_GROUP;
    for (size_t first = rg_round_up(nt, LINES); first > 0;) {
        first -= LINES;
        const size_t lines = rg_min_u64(LINES, nt - first);
        for (size_t line = 0; line < lines; line++)
            draw_line(self->plan, kernels, &self->at,
                      (rg_place){start.path + first + line, start.point}, rows,
                      self->scratch + line * stride);
        kernels->transpose(&(rg_uniform_matrix){self->scratch, lines, rows, stride, 1}, nt,
                           to + first);
    }
}

static randgrid_status move(rg_source *source, uint64_t index) {
    sobol_source *self = (sobol_source *)source;
    const rg_layout *layout = &self->plan->layout;
    const uint64_t block = index / layout->nt / layout->np;
    const uint64_t point = index / layout->nt % layout->np / self->rows * self->rows;
    const size_t rows = rg_min_u64(self->rows, layout->np - point);
    const size_t blocks = rg_min_u64(self->blocks, layout->nb - block);
    for (size_t k = 0; k < blocks; k++) {
        const rg_place start = {(block + k) * layout->nt, point};
        uint32_t *to = source->uniforms + k * rows * layout->nt;
        if (layout->nt == 1)
            draw_line(self->plan, source->kernels, &self->at, start, rows, to);
        else
            draw_block(self, start, rows, to);
    }
    source->window =
        (rg_run){(block * layout->np + point) * layout->nt, blocks * rows * layout->nt};
    return RANDGRID_OK;
}

static rg_source *open_source(const rg_plan *plan, const rg_kernels *kernels) {
    const rg_layout *layout = &plan->layout;
    // With nt = 1 a window holds a whole path, so that the next path differs from it by only a
    // column or two.
    const size_t max_rows =
        layout->nt == 1 ? layout->np : rg_max_u64(FEWEST_ROWS, WINDOW_DRAWS / layout->nt);
    const size_t rows = rg_min_u64(layout->np, max_rows);
    const size_t blocks =
        rows == layout->np ? rg_max_u64(1, WINDOW_DRAWS / (rows * layout->nt)) : 1;
    const size_t window = rg_round_up(blocks * rows * layout->nt + RG_GROUP, RG_GROUP);
    const size_t line = rg_round_up(rows + RG_GROUP, RG_GROUP);
    const size_t lines = layout->nt == 1 ? 1 : 1 + LINES;
    sobol_source *self =
        rg_source_memory(sizeof *self + (window + lines * line) * sizeof(uint32_t));
    if (!self)
        return NULL;
    self->source = (rg_source){.kernels = kernels, .uniforms = self->memory, .move = move};
    self->plan = plan;
    self->rows = rows;
    self->blocks = blocks;
    self->at.reversed = self->memory + window;
    self->scratch = self->at.reversed + line;
    return &self->source;
}

static void draw_lines(rg_line_batch *batch) {
    const rg_box *box = &batch->box;
    uint32_t reversed[RG_LONGEST_LINE + RG_GROUP];
    walker at = {.reversed = reversed};
    rg_box_walk walk = rg_box_first_line(box);
    for (bool more = true; more;) {
        draw_line(batch->plan, batch->kernels, &at, rg_place_of(&batch->plan->layout, walk.index),
                  box->line.count, rg_batch_uniforms(batch) + batch->lines * box->line.count);
        batch->offsets[batch->lines++] = walk.offset;
        more = rg_box_next_line(box, &walk) >= 0;
        if (!more || batch->lines == RG_GROUP)
            rg_batch_store(batch);
    }
}

// The kernel first builds small tables for its dimension, which pays only for enough paths.
static bool suits_column(const rg_plan *plan, uint64_t paths, uint64_t path_step) {
    (void)plan, (void)path_step;
    return paths >= RG_GROUP;
}

static void draw_column(rg_line_batch *batch, const rg_column *column) {
    const uint32_t *table =
        (const uint32_t *)batch->plan->generator_table.cells + column->corner.point;
    for (uint64_t done = 0; done < column->paths; done += column->at_once) {
        const rg_run paths = {done, rg_min_u64(column->at_once, column->paths - done)};
        for (size_t point = 0; point < batch->box.line.count; point++)
            batch->kernels->sobol_across(&batch->plan->grid.sobol, table + point,
                                         (uint32_t)(column->corner.path + done * column->path_step),
                                         (uint32_t)column->path_step, paths.count,
                                         rg_batch_uniforms(batch) + point * column->pitch);
        rg_column_store(batch, column, paths);
    }
}

const rg_cpu_family rg_sobol_cpu = {open_source, draw_lines, suits_column, draw_column};
