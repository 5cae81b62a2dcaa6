#include "generators/mrg_skip.h"

#include <pthread.h>
#include <string.h>

#include "base/status.h"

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

enum { SUBSTREAM_BITS = 76, POWERS = SUBSTREAM_BITS + 128 };
static rg_mrg_jump powers_of_two[POWERS];

static void find_powers_of_two(void) {
    powers_of_two[0] = (rg_mrg_jump){{0, 1, 0}, {0, 1, 0}};
    for (int k = 1; k < POWERS; k++)
        powers_of_two[k] = combine(powers_of_two[k - 1], powers_of_two[k - 1]);
}

// Returns the jump over times * 2^shift draws.
static rg_mrg_jump jump_of(rg_u128 times, int shift) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_powers_of_two);
    rg_mrg_jump total = {{1, 0, 0}, {1, 0, 0}};
    for (; times != 0; times >>= 1, shift++)
        if (times & 1)
            total = combine(total, powers_of_two[shift]);
    return total;
}

rg_mrg_jump rg_mrg_jump_of(rg_u128 draws) { return jump_of(draws, 0); }

randgrid_status rg_mrg_state_check(const uint32_t state[6]) {
    for (int k = 0; k < 6; k++) {
        const uint32_t modulus = k < 3 ? RG_MRG_M1 : RG_MRG_M2;
        if (state[k] >= modulus)
            return RG_BAD_RECIPE("--state: word %d must be below %u, not %u", k + 1, modulus,
                                 state[k]);
    }
    if (!(state[0] | state[1] | state[2]) || !(state[3] | state[4] | state[5]))
        return RG_BAD_RECIPE(
            "--state: neither the first three words nor the last three may all be 0");
    return RANDGRID_OK;
}

rg_mrg_state rg_mrg_state_at(const uint32_t base[6], rg_u128 substreams, uint64_t draws) {
    const rg_mrg_jump jump = combine(jump_of(draws, 0), jump_of(substreams, SUBSTREAM_BITS));
    rg_mrg_state state;
    memcpy(&state, base, sizeof state);
    return rg_mrg_skip(state, &jump);
}

rg_mrg_grid rg_mrg_grid_simplified(const rg_mrg_grid *grid) {
    rg_mrg_grid simplest = *grid;
    const bool packed = grid->path_draws == (rg_u128)grid->draws_per_value * grid->np;
    if (packed && (grid->nt == 1 || grid->np == 1)) {
        simplest.np = grid->nb * grid->nt * grid->np;
        simplest.nb = simplest.nt = 1;
        simplest.path_draws = (rg_u128)grid->draws_per_value * simplest.np;
    }
    return simplest;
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
