// MRG32k3a for narrow or short blocks: each lane makes its own stretch of consecutive stored
// values, and a transposition lays the stretches end to end. Those RG_GROUP stretches are a panel.
//
// A stretch is some whole blocks, or some rows of one block. A lane visits its paths in draw
// order and files each draw under its stored position, so adjacent paths need no skip.
#include <math.h>

#include "cpu/mrg_group.h"
#include "cpu/source.h"

enum { USUAL_STRETCH = 128, LONGEST_STRETCH = 2048, SHORTEST_STRETCH = 16, USUAL_ROWS = 96 };
#define TRANSPOSITION_COST 0.4

typedef struct {
    uint64_t paths, rows;      // in a stretch
    uint64_t panels_per_block; // 0 where a stretch is whole blocks
    bool adjacent;             // no draws lie between the parts of one path and the next
    double cost;
} panel_shape;

typedef struct {
    rg_source source;
    rg_mrg_grid grid;
    panel_shape shape;
    rg_mrg_jump to_next_lane;
    rg_mrg_matrix to_next_path, to_next_panel, to_next_block;
    rg_mrg_group at_panel, at_path;
    uint32_t *places;
    alignas(64) uint32_t rows[];
} panel_source;

// `useful` is the part of the draws made that belong to the dataset.
static panel_shape with_cost(panel_shape shape, const rg_mrg_grid *grid, double useful) {
    const uint64_t stretch = shape.paths * shape.rows;
    const double skips = shape.adjacent ? 1 : (double)shape.paths;
    shape.cost = (grid->draws_per_value * (1 + TRANSPOSITION_COST) +
                  skips * (RG_SKIP_COST + RG_CALL_COST) / (double)stretch) /
                 useful;
    if (stretch < SHORTEST_STRETCH || stretch > LONGEST_STRETCH)
        shape.cost = INFINITY;
    return shape;
}

static panel_shape best_shape(const rg_mrg_grid *grid) {
    const panel_shape blocks = {.paths =
                                    rg_divide_up(USUAL_STRETCH, grid->nt * grid->np) * grid->nt,
                                .rows = grid->np,
                                .adjacent = rg_mrg_grid_distance(grid, 1, -(int64_t)grid->np) == 0};
    const uint64_t max_rows =
        rg_max_u64(1, rg_min_u64(rg_max_u64(USUAL_ROWS, USUAL_STRETCH / grid->nt),
                                 LONGEST_STRETCH / grid->nt));
    panel_shape rows = {.paths = grid->nt,
                        .panels_per_block = rg_divide_up(grid->np, RG_GROUP * max_rows)};
    rows.rows = rg_divide_up(grid->np, RG_GROUP * rows.panels_per_block);
    const uint64_t rows_made = RG_GROUP * rows.rows * rows.panels_per_block;
    const panel_shape by_rows = with_cost(rows, grid, (double)grid->np / (double)rows_made);
    const panel_shape by_blocks = with_cost(blocks, grid, 1);
    return by_blocks.cost <= by_rows.cost ? by_blocks : by_rows;
}

double rg_mrg_panel_cost(const rg_mrg_grid *grid) { return best_shape(grid).cost; }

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
    if (source->window.count == 0 || first_value != rg_run_end(source->window))
        rg_mrg_group_spread(&panel->at_panel,
                            rg_mrg_grid_state(grid, row / grid->np * grid->nt, row % grid->np),
                            &panel->to_next_lane);
    else
        source->kernels->mrg_skip(&panel->at_panel,
                                  row % grid->np ? &panel->to_next_panel : &panel->to_next_block,
                                  &panel->at_panel);
}

static randgrid_status move(rg_source *source, uint64_t index) {
    panel_source *panel = (panel_source *)source;
    const rg_kernels *kernels = source->kernels;
    const rg_run window = panel_holding(panel, index);
    const size_t stretch = panel->shape.paths * panel->shape.rows;
    const size_t draws = stretch * panel->grid.draws_per_value;
    const size_t at_once = panel->shape.adjacent ? draws : draws / panel->shape.paths;
    seek(panel, window.first);
    panel->at_path = panel->at_panel;
    for (size_t done = 0; done < draws; done += at_once) {
        if (done > 0)
            kernels->mrg_skip(&panel->at_path, &panel->to_next_path, &panel->at_path);
        kernels->mrg_draw(&panel->at_path, panel->places + done, at_once, panel->rows);
    }
    for (size_t plane = 0; plane < draws * RG_GROUP; plane += stretch * RG_GROUP)
        kernels->transpose(panel->rows + plane, stretch, source->first + plane);
    source->window = window;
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

rg_source *rg_mrg_panel_source(const rg_mrg_grid *grid, const rg_kernels *kernels) {
    const panel_shape shape = best_shape(grid);
    const size_t stretch = shape.paths * shape.rows;
    const size_t draws = stretch * grid->draws_per_value;
    const size_t words = draws * RG_GROUP;
    panel_source *panel =
        rg_source_memory(sizeof *panel + (2 * words + RG_GROUP + draws) * sizeof(uint32_t));
    if (!panel)
        return NULL;
    panel->source = (rg_source){.kernels = kernels,
                                .first = panel->rows + words,
                                .second = panel->rows + words + stretch * RG_GROUP,
                                .move = move};
    panel->grid = *grid;
    panel->shape = shape;
    prepare_jumps(panel);
    uint32_t *place = panel->places = panel->rows + 2 * words + RG_GROUP;
    for (size_t path = 0; path < shape.paths; path++)
        for (size_t row = 0; row < shape.rows; row++) {
            const size_t stored = path % grid->nt + grid->nt * (row + path / grid->nt * shape.rows);
            for (size_t plane = 0; plane < draws; plane += stretch)
                *place++ = (uint32_t)((plane + stored) * RG_GROUP);
        }
    return &panel->source;
}
