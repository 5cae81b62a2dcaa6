// MRG32k3a for wide blocks: a lane for each thread, so that draws come out in storage order.
#include "cpu/mrg_group.h"
#include "cpu/source.h"

enum { WINDOW_DRAWS = 4096, FEWEST_ROWS = 6, MAX_ROWS = 192 };

typedef struct {
    rg_source source;
    rg_mrg_grid grid;
    size_t rows; // in a full window
    size_t group_count;
    rg_mrg_jump to_next_path;
    rg_mrg_matrix to_next_group, to_next_block;
    uint32_t places[2 * MAX_ROWS];
    rg_mrg_group groups[];
} wide_source;

static size_t window_rows(const rg_mrg_grid *grid) {
    const size_t fitting = WINDOW_DRAWS / (grid->nt * grid->draws_per_value);
    return rg_min_u64(grid->np, rg_min_u64(MAX_ROWS, rg_max_u64(FEWEST_ROWS, fitting)));
}

double rg_mrg_wide_cost(const rg_mrg_grid *grid) {
    const double per_row = grid->draws_per_value + RG_CALL_COST / (double)window_rows(grid) +
                           RG_SKIP_COST / (double)grid->np;
    return per_row * (double)rg_round_up(grid->nt, RG_GROUP) / (double)grid->nt;
}

static randgrid_status move(rg_source *source, uint64_t index) {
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
    // The last group's spare lanes spill into the next row, so the first group must come after it.
    const size_t rows = rg_min_u64(wide->rows, grid->np - point);
    for (size_t g = wide->group_count; g-- > 0;)
        kernels->mrg_draw(&wide->groups[g], wide->places, rows * grid->draws_per_value,
                          source->first + g * RG_GROUP);
    source->window = (rg_run){row * grid->nt, rows * grid->nt};
    return RANDGRID_OK;
}

rg_source *rg_mrg_wide_source(const rg_mrg_grid *grid, const rg_kernels *kernels) {
    const size_t group_count = rg_divide_up(grid->nt, RG_GROUP);
    const size_t rows = window_rows(grid);
    const size_t plane = rg_round_up(rows * grid->nt + RG_GROUP, RG_GROUP);
    const size_t draws = grid->draws_per_value;
    wide_source *wide = rg_source_memory(sizeof *wide + group_count * sizeof(rg_mrg_group) +
                                         draws * plane * sizeof(uint32_t));
    if (!wide)
        return NULL;
    uint32_t *planes = (uint32_t *)(wide->groups + group_count);
    wide->source =
        (rg_source){.kernels = kernels, .first = planes, .second = planes + plane, .move = move};
    wide->grid = *grid;
    wide->rows = rows;
    wide->group_count = group_count;
    wide->to_next_path = rg_mrg_jump_of(grid->path_draws);
    wide->to_next_group = rg_mrg_matrix_of(rg_mrg_grid_distance(grid, RG_GROUP, 0));
    wide->to_next_block =
        rg_mrg_matrix_of(rg_mrg_grid_distance(grid, grid->nt, -(int64_t)grid->np));
    for (size_t k = 0; k < rows * draws; k++)
        wide->places[k] = (uint32_t)(k / draws * grid->nt + k % draws * plane);
    return &wide->source;
}
