// Prices an Asian call under MPI. Each rank fills its own blocks in memory, and the price has the
// same bits on any number of ranks. asian_option.py prices the same paths.
//
//     mpirun -n 4 ./asian_option
#include <math.h>
#include <mpi.h>
#include <stdio.h>

#include <randgrid/randgrid.h>

enum { BLOCKS = 512, PATHS_PER_BLOCK = 256, DATES = 64 };
static const double spot = 100, strike = 100, rate = 0.05, volatility = 0.2, years = 1;

static void check(randgrid_status status) {
    if (status != RANDGRID_OK) {
        fprintf(stderr, "%s\n", randgrid_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static double sum_of_payoffs(double normals[DATES][PATHS_PER_BLOCK]) {
    const double step = years / DATES;
    const double drift = (rate - volatility * volatility / 2) * step;
    double payoffs = 0;
    for (int path = 0; path < PATHS_PER_BLOCK; path++) {
        double log_return = 0;
        double average = 0;
        for (int date = 0; date < DATES; date++) {
            log_return += drift + volatility * sqrt(step) * normals[date][path];
            average += spot * exp(log_return) / DATES;
        }
        payoffs += fmax(average - strike, 0);
    }
    return payoffs;
}

int main(int argc, char **argv) {
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_MRG32K3A, RANDGRID_NORMAL);
    recipe.seed = 1;
    recipe.nb = BLOCKS;
    recipe.nt = PATHS_PER_BLOCK;
    recipe.np = DATES;

    static double normals[DATES][PATHS_PER_BLOCK];
    static double block_sums[BLOCKS];
    const uint64_t block = recipe.nt * recipe.np;
    uint64_t first;
    uint64_t count;
    randgrid_cursor *cursor;
    check(randgrid_share(&recipe, RANDGRID_WHOLE_BLOCKS, rank, ranks, &first, &count));
    check(randgrid_cursor_open(&recipe, &cursor));
    for (uint64_t at = first; at < first + count; at += block) {
        check(randgrid_cursor_fill(cursor, at, block, normals));
        block_sums[at / block] = sum_of_payoffs(normals);
    }
    randgrid_cursor_close(cursor);

    // Only one rank has each block's sum, so this adds zeros, and the real sum has a fixed order.
    MPI_Allreduce(MPI_IN_PLACE, block_sums, BLOCKS, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double total = 0;
    for (int b = 0; b < BLOCKS; b++)
        total += block_sums[b];
    if (rank == 0)
        printf("arithmetic %.17g\n", exp(-rate * years) * total / (BLOCKS * PATHS_PER_BLOCK));
    MPI_Finalize();
    return 0;
}
