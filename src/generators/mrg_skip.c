#include "generators/mrg_skip.h"

#include <string.h>

#include "recipe/recipe.h"

// t^3 modulo each characteristic polynomial, lowest power first.
static const uint32_t first_cube[3] = {RG_MRG_M1 - RG_MRG_A13, RG_MRG_A12, 0};
static const uint32_t second_cube[3] = {RG_MRG_M2 - RG_MRG_A23, 0, RG_MRG_A21};

RG_INLINE uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c, uint32_t modulus) {
    return rg_mrg_reduce(rg_mrg_fold((uint64_t)a * b + c, modulus), modulus);
}

RG_INLINE void multiply(const uint32_t a[3], const uint32_t b[3], const uint32_t cube[3],
                        uint32_t modulus, uint32_t product[3]) {
    uint32_t shifted[3][3] = {{b[0], b[1], b[2]}}; // b, t b and t^2 b
    for (int i = 1; i < 3; i++)
        for (int j = 0; j < 3; j++)
            shifted[i][j] =
                multiply_add(shifted[i - 1][2], cube[j], j ? shifted[i - 1][j - 1] : 0, modulus);
    for (int j = 0; j < 3; j++)
        product[j] = rg_mrg_dot(a, shifted[0][j], shifted[1][j], shifted[2][j], modulus);
}

static rg_mrg_jump combine(rg_mrg_jump a, rg_mrg_jump b) {
    rg_mrg_jump both;
    multiply(a.first, b.first, first_cube, RG_MRG_M1, both.first);
    multiply(a.second, b.second, second_cube, RG_MRG_M2, both.second);
    return both;
}

static rg_mrg_jump repeat(rg_mrg_jump jump, rg_u128 times) {
    rg_mrg_jump total = {{1, 0, 0}, {1, 0, 0}};
    for (; times != 0; times >>= 1) {
        if (times & 1)
            total = combine(total, jump);
        jump = combine(jump, jump);
    }
    return total;
}

rg_mrg_jump rg_mrg_jump_of(rg_u128 draws) {
    return repeat((rg_mrg_jump){{0, 1, 0}, {0, 1, 0}}, draws);
}

rg_mrg_grid rg_mrg_grid_as_given(const randgrid_recipe *recipe) {
    rg_mrg_grid grid = {.nb = recipe->nb,
                        .nt = recipe->nt,
                        .np = recipe->np,
                        .draws_per_value = rg_draws_per_value(recipe)};
    grid.path_draws = recipe->spacing == RANDGRID_SUBSTREAM
                          ? (rg_u128)1 << 76
                          : (rg_u128)grid.draws_per_value * grid.np;
    const rg_u128 substreams = ((rg_u128)recipe->seed << 51) + recipe->substream;
    const rg_mrg_jump to_origin = combine(repeat(rg_mrg_jump_of((rg_u128)1 << 76), substreams),
                                          rg_mrg_jump_of(recipe->offset));
    memcpy(&grid.origin, recipe->state, sizeof grid.origin);
    grid.origin = rg_mrg_skip(grid.origin, &to_origin);
    return grid;
}

rg_mrg_grid rg_mrg_grid_of(const randgrid_recipe *recipe) {
    randgrid_recipe simplest = *recipe;
    if (recipe->spacing == RANDGRID_PACKED && (recipe->nt == 1 || recipe->np == 1)) {
        simplest.np = rg_value_count(recipe);
        simplest.nb = simplest.nt = 1;
    }
    return rg_mrg_grid_as_given(&simplest);
}

rg_u128 rg_mrg_grid_distance(const rg_mrg_grid *grid, uint64_t paths, int64_t points) {
    return grid->path_draws * paths + (rg_u128)points * grid->draws_per_value;
}

rg_mrg_state rg_mrg_grid_state(const rg_mrg_grid *grid, uint64_t path, uint64_t point) {
    const rg_mrg_jump jump = rg_mrg_jump_of(rg_mrg_grid_distance(grid, path, (int64_t)point));
    return rg_mrg_skip(grid->origin, &jump);
}

void rg_mrg_powers_of(rg_u128 draws, size_t count, rg_mrg_jump *powers) {
    powers[0] = rg_mrg_jump_of(draws);
    for (size_t k = 1; k < count; k++)
        powers[k] = combine(powers[k - 1], powers[k - 1]);
}
