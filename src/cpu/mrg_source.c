// MRG32k3a on the CPU. There are two sources of uniforms in storage order, one for wide blocks and
// one for narrow or short ones, and each plan takes whichever costs less for its shape. Boxes have
// a third way of their own.
#include <math.h>

#include "cpu/mrg_group.h"
#include "cpu/source.h"

// Costs are in units of the time for one vectorised draw. These are for one skip-ahead of a group,
// and for one call that draws from it.
enum { SKIP_COST = 7, CALL_COST = 1 };

// The source for wide blocks. It has a lane for each thread of a block, so the uniforms come out in
// storage order.

enum { WINDOW_DRAWS = 4096, FEWEST_ROWS = 6, MAX_ROWS = 192 };

typedef struct {
    rg_source source;
    rg_mrg_grid grid;
    size_t rows; // in a full window
    size_t group_count;
    rg_mrg_jump to_next_path;
    rg_mrg_matrix to_next_group, to_next_block;
    rg_mrg_group groups[];
} wide_source;

static size_t window_rows(const rg_mrg_grid *grid) {
    const size_t fitting = WINDOW_DRAWS / (grid->nt * grid->draws_per_value);
    return rg_min_u64(grid->np, rg_min_u64(MAX_ROWS, rg_max_u64(FEWEST_ROWS, fitting)));
}

static double wide_cost(const rg_mrg_grid *grid) {
    const double per_row = grid->draws_per_value + CALL_COST / (double)window_rows(grid) +
                           SKIP_COST / (double)grid->np;
    return per_row * (double)rg_round_up(grid->nt, RG_GROUP) / (double)grid->nt;
}

static randgrid_status move_wide_window(rg_source *source, uint64_t index) {
    wide_source *wide = (wide_source *)source;
    const rg_mrg_grid *grid = &wide->grid;
    const rg_kernels *kernels = source->kernels;
    const uint64_t row = index / grid->nt;
    const uint64_t point = row % grid->np;
    if (source->window.count == 0 || row * grid->nt != rg_run_end(source->window)) {
        rg_mrg_group_spread(wide->groups, rg_mrg_grid_state(grid, row / grid->np * grid->nt, point),
                            &wide->to_next_path);
        for (size_t g = 1; g < wide->group_count; g++)
            kernels->mrg_skip(&wide->groups[g - 1], &wide->to_next_group, &wide->groups[g]);
    } else if (point == 0) {
        for (size_t g = 0; g < wide->group_count; g++)
            kernels->mrg_skip(&wide->groups[g], &wide->to_next_block, &wide->groups[g]);
    }
    // The last group's spare lanes spill into the next row. So the groups are drawn from last to
    // first, and the first overwrites the spill.
    const size_t rows = rg_min_u64(wide->rows, grid->np - point);
    const size_t words = grid->draws_per_value;
    for (size_t g = wide->group_count; g-- > 0;)
        kernels->mrg_draw(&wide->groups[g], words, rows, grid->nt * words,
                          source->uniforms + g * RG_GROUP * words);
    source->window = (rg_run){row * grid->nt, rows * grid->nt};
    return RANDGRID_OK;
}

static rg_source *open_wide_source(const rg_mrg_grid *grid, const rg_kernels *kernels) {
    const size_t group_count = rg_divide_up(grid->nt, RG_GROUP);
    const size_t rows = window_rows(grid);
    const size_t window_words = (rows * grid->nt + RG_GROUP) * grid->draws_per_value;
    wide_source *wide = rg_source_memory(sizeof *wide + group_count * sizeof(rg_mrg_group) +
                                         window_words * sizeof(uint32_t));
    if (!wide)
        return NULL;
    wide->source = (rg_source){.kernels = kernels,
                               .uniforms = (uint32_t *)(wide->groups + group_count),
                               .move = move_wide_window};
    wide->grid = *grid;
    wide->rows = rows;
    wide->group_count = group_count;
    wide->to_next_path = rg_mrg_jump_of(grid->path_draws);
    wide->to_next_group = rg_mrg_matrix_of(rg_mrg_grid_distance(grid, RG_GROUP, 0));
    wide->to_next_block =
        rg_mrg_matrix_of(rg_mrg_grid_distance(grid, grid->nt, -(int64_t)grid->np));
    return &wide->source;
}

// The source for narrow or short blocks. Each lane makes its own stretch of consecutive stored
// values, and a transposition then lays the stretches end to end. Those RG_GROUP stretches together
// are called a panel. A window holds only a few of them, so that it stays in the first-level cache.
//
// A stretch is some whole blocks, or some rows of one block. A lane visits its paths in the order
// of their draws, and puts each uniform at its stored position. So it needs no skip-ahead between
// paths whose draws are adjacent.

enum {
    USUAL_STRETCH_DRAWS = 128,
    LONGEST_STRETCH = 2048,
    USUAL_ROWS = 96,
    WINDOW_ROW_WORDS = 16, // A window takes one cache line from each of the panel's rows.
};
#define TRANSPOSITION_COST 0.4

typedef struct {
    uint64_t paths, rows;      // in a stretch
    uint64_t panels_per_block; // 0 where a stretch is whole blocks
    bool adjacent; // One path's draws in the stretch are followed at once by the next path's.
    double cost;
} panel_shape;

typedef struct {
    rg_source source;
    rg_mrg_grid grid;
    panel_shape shape;
    rg_mrg_jump to_next_lane;
    rg_mrg_matrix to_next_path, to_next_panel, to_next_block;
    rg_mrg_group at_panel, at_path;
    rg_run held; // the values of the panel that is in `rows`
    alignas(64) uint32_t rows[];
} panel_source;

// Returns the shape with its cost per value. `useful` is the fraction of the draws made that belong
// to the dataset.
static panel_shape with_cost(panel_shape shape, const rg_mrg_grid *grid, double useful) {
    const uint64_t stretch = shape.paths * shape.rows;
    const double skips = shape.adjacent ? 1 : (double)shape.paths;
    shape.cost = (grid->draws_per_value * (1 + TRANSPOSITION_COST) +
                  skips * (SKIP_COST + CALL_COST) / (double)stretch) /
                 useful;
    if (stretch > LONGEST_STRETCH)
        shape.cost = INFINITY;
    return shape;
}

static panel_shape best_shape(const rg_mrg_grid *grid) {
    const uint64_t usual_stretch = USUAL_STRETCH_DRAWS / grid->draws_per_value;
    const panel_shape blocks = {.paths =
                                    rg_divide_up(usual_stretch, grid->nt * grid->np) * grid->nt,
                                .rows = grid->np,
                                .adjacent = rg_mrg_grid_distance(grid, 1, -(int64_t)grid->np) == 0};
    const uint64_t max_rows =
        rg_max_u64(1, rg_min_u64(rg_max_u64(USUAL_ROWS, usual_stretch / grid->nt),
                                 LONGEST_STRETCH / grid->nt));
    panel_shape rows = {.paths = grid->nt,
                        .panels_per_block = rg_divide_up(grid->np, RG_GROUP * max_rows)};
    rows.rows = rg_divide_up(grid->np, RG_GROUP * rows.panels_per_block);
    const uint64_t rows_made = RG_GROUP * rows.rows * rows.panels_per_block;
    const panel_shape by_rows = with_cost(rows, grid, (double)grid->np / (double)rows_made);
    const panel_shape by_blocks = with_cost(blocks, grid, 1);
    return by_blocks.cost <= by_rows.cost ? by_blocks : by_rows;
}

static double panel_cost(const rg_mrg_grid *grid) { return best_shape(grid).cost; }

static rg_run panel_holding(const panel_source *panel, uint64_t index) {
    const uint64_t size = RG_GROUP * panel->shape.paths * panel->shape.rows;
    if (panel->shape.panels_per_block == 0)
        return (rg_run){index - index % size, size};
    const uint64_t block = panel->grid.nt * panel->grid.np;
    const uint64_t within = index % block / size * size;
    return (rg_run){index - index % block + within, rg_min_u64(size, block - within)};
}

static void seek(panel_source *panel, uint64_t first_value) {
    const rg_source *source = &panel->source;
    const rg_mrg_grid *grid = &panel->grid;
    const uint64_t row = first_value / grid->nt;
    if (panel->held.count == 0 || first_value != rg_run_end(panel->held))
        rg_mrg_group_spread(&panel->at_panel,
                            rg_mrg_grid_state(grid, row / grid->np * grid->nt, row % grid->np),
                            &panel->to_next_lane);
    else
        source->kernels->mrg_skip(&panel->at_panel,
                                  row % grid->np ? &panel->to_next_panel : &panel->to_next_block,
                                  &panel->at_panel);
}

static void make_panel(panel_source *panel, rg_run values) {
    const rg_kernels *kernels = panel->source.kernels;
    const panel_shape *shape = &panel->shape;
    const size_t nt = panel->grid.nt;
    const size_t words = panel->grid.draws_per_value;
    const size_t row_words = RG_GROUP * words;
    seek(panel, values.first);
    panel->at_path = panel->at_panel;
    for (size_t first_path = 0; first_path < shape->paths; first_path += nt)
        for (size_t thread = 0; thread < nt; thread++) {
            if (first_path + thread > 0 && !shape->adjacent)
                kernels->mrg_skip(&panel->at_path, &panel->to_next_path, &panel->at_path);
            kernels->mrg_draw(&panel->at_path, words, shape->rows, nt * row_words,
                              panel->rows + (first_path * shape->rows + thread) * row_words);
        }
    panel->held = values;
}

static randgrid_status move_panel_window(rg_source *source, uint64_t index) {
    panel_source *panel = (panel_source *)source;
    if (index - panel->held.first >= panel->held.count)
        make_panel(panel, panel_holding(panel, index));
    const size_t words = panel->grid.draws_per_value;
    const size_t stretch = panel->shape.paths * panel->shape.rows;
    const size_t lanes = WINDOW_ROW_WORDS / words;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a panel is never empty
    const size_t lane = (index - panel->held.first) / (stretch * lanes) * lanes;
    const rg_uniform_matrix part = {panel->rows + lane * words, stretch, lanes, RG_GROUP * words,
                                    words};
    source->kernels->transpose(&part, stretch * words, source->uniforms);
    source->window =
        rg_overlap(panel->held, (rg_run){panel->held.first + lane * stretch, lanes * stretch});
    return RANDGRID_OK;
}

static void prepare_jumps(panel_source *panel) {
    const rg_mrg_grid *grid = &panel->grid;
    const panel_shape *shape = &panel->shape;
    const int64_t rows = (int64_t)shape->rows;
    rg_u128 to_next_lane = rg_mrg_grid_distance(grid, shape->paths, 0);
    rg_u128 to_next_block = to_next_lane * RG_GROUP;
    if (shape->panels_per_block > 0) {
        const int64_t last_panel_row = (int64_t)(shape->panels_per_block - 1) * RG_GROUP * rows;
        to_next_lane = rg_mrg_grid_distance(grid, 0, rows);
        to_next_block = rg_mrg_grid_distance(grid, grid->nt, -last_panel_row);
    }
    panel->to_next_lane = rg_mrg_jump_of(to_next_lane);
    panel->to_next_path = rg_mrg_matrix_of(rg_mrg_grid_distance(grid, 1, -rows));
    panel->to_next_panel = rg_mrg_matrix_of(to_next_lane * RG_GROUP);
    panel->to_next_block = rg_mrg_matrix_of(to_next_block);
}

static rg_source *open_panel_source(const rg_mrg_grid *grid, const rg_kernels *kernels) {
    const panel_shape shape = best_shape(grid);
    const size_t stretch = shape.paths * shape.rows;
    const size_t panel_words = stretch * RG_GROUP * grid->draws_per_value;
    const size_t window_words = stretch * WINDOW_ROW_WORDS + RG_GROUP;
    panel_source *panel =
        rg_source_memory(sizeof *panel + (panel_words + window_words) * sizeof(uint32_t));
    if (!panel)
        return NULL;
    panel->source = (rg_source){
        .kernels = kernels, .uniforms = panel->rows + panel_words, .move = move_panel_window};
    panel->grid = *grid;
    panel->shape = shape;
    prepare_jumps(panel);
    return &panel->source;
}

// Boxes have a lane for each line. A step along an axis is always the same number of draws. So when
// an axis's index goes up by one, the new line's state is one fixed jump from the state at which
// the previous index began.

static void draw_batch(rg_line_batch *batch, rg_mrg_group *group) {
    const size_t length = batch->box.line.count;
    const size_t words = batch->plan->grid.mrg.draws_per_value;
    const rg_uniform_matrix by_point = {batch->scratch, length, batch->lines, RG_GROUP * words,
                                        words};
    batch->kernels->mrg_draw(group, words, length, by_point.pitch, batch->scratch);
    batch->kernels->transpose(&by_point, length * words, rg_batch_uniforms(batch));
    rg_batch_store(batch);
}

static void draw_lines(rg_line_batch *batch) {
    const rg_mrg_grid *grid = &batch->plan->grid.mrg;
    const rg_layout *layout = &batch->plan->layout;
    const rg_box *box = &batch->box;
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
            draw_batch(batch, &group);
        if (moved >= 0)
            state = rg_mrg_skip(begun[moved], &jumps[moved]);
        for (int k = moved; k >= 0 && k < box->axes; k++)
            begun[k] = state;
    }
}

// A column has a lane for each of RG_GROUP paths, and the whole group then skips to the next paths
// at once. For a column of one point a leaper is quicker still. Setting either up takes as long as
// about a hundred single skips.
static bool suits_column(const rg_plan *plan, uint64_t paths, uint64_t path_step) {
    (void)plan, (void)path_step;
    return paths >= 4 * (uint64_t)RG_GROUP;
}

static void draw_one_point(rg_line_batch *batch, const rg_column *column) {
    const rg_mrg_grid *grid = &batch->plan->grid.mrg;
    rg_mrg_leaper leaper;
    rg_mrg_leaper_start(&leaper, batch->kernels,
                        rg_mrg_grid_state(grid, column->corner.path, column->corner.point),
                        rg_mrg_grid_distance(grid, column->path_step, 0));
    for (uint64_t done = 0; done < column->paths; done += column->at_once) {
        const rg_run paths = {done, rg_min_u64(column->at_once, column->paths - done)};
        batch->kernels->mrg_leap(&leaper, grid->draws_per_value, paths.count,
                                 rg_batch_uniforms(batch));
        rg_column_store(batch, column, paths);
    }
}

static void draw_points(rg_line_batch *batch, const rg_column *column) {
    const rg_mrg_grid *grid = &batch->plan->grid.mrg;
    const size_t length = batch->box.line.count;
    const rg_mrg_jump to_next_path =
        rg_mrg_jump_of(rg_mrg_grid_distance(grid, column->path_step, 0));
    const rg_mrg_matrix to_next_group = rg_mrg_matrix_of(
        rg_mrg_grid_distance(grid, RG_GROUP * column->path_step, -(int64_t)length));
    rg_mrg_group group;
    rg_mrg_group_spread(&group, rg_mrg_grid_state(grid, column->corner.path, column->corner.point),
                        &to_next_path);
    for (uint64_t done = 0; done < column->paths; done += column->at_once) {
        const rg_run paths = {done, rg_min_u64(column->at_once, column->paths - done)};
        for (size_t lane = 0; lane < paths.count; lane += RG_GROUP) {
            batch->kernels->mrg_draw(&group, grid->draws_per_value, length, column->pitch,
                                     rg_batch_uniforms(batch) + lane * grid->draws_per_value);
            batch->kernels->mrg_skip(&group, &to_next_group, &group);
        }
        rg_column_store(batch, column, paths);
    }
}

static void draw_column(rg_line_batch *batch, const rg_column *column) {
    (batch->box.line.count == 1 ? draw_one_point : draw_points)(batch, column);
}

static rg_source *open_source(const rg_plan *plan, const rg_kernels *kernels) {
    const rg_mrg_grid grid = rg_mrg_grid_simplified(&plan->grid.mrg);
    return panel_cost(&grid) < wide_cost(&grid) ? open_panel_source(&grid, kernels)
                                                : open_wide_source(&grid, kernels);
}

const rg_cpu_family rg_mrg_cpu = {open_source, draw_lines, suits_column, draw_column};
