// Each rank of a Cartesian decomposition fills its own part of a 3-D field, inside a layer of ghost
// cells. Rank 0 prints the whole, which is the same on any number of ranks.
//
//     mpirun -n 6 ./field
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include <randgrid/randgrid.h>

enum { NZ = 10, NY = 9, NX = 8 };
static const uint64_t lengths[3] = {NZ, NY, NX};

static void check(randgrid_status status) {
    if (status != RANDGRID_OK) {
        fprintf(stderr, "%s\n", randgrid_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static randgrid_box own_box(MPI_Comm grid) {
    int parts[3], periodic[3], place[3];
    MPI_Cart_get(grid, 3, parts, periodic, place);
    randgrid_box box = {.axes = 3, .array_start = {1, 1, 1}};
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t of = (uint64_t)parts[axis], own = (uint64_t)place[axis];
        box.start[axis] = lengths[axis] * own / of;
        box.count[axis] = lengths[axis] * (own + 1) / of - box.start[axis];
        box.array_shape[axis] = box.count[axis] + 2;
    }
    return box;
}

static void print_whole(MPI_Comm grid, const randgrid_box *box, const double *local) {
    static double mine[NZ][NY][NX], whole[NZ * NY * NX];
    for (uint64_t z = 0; z < box->count[0]; z++)
        for (uint64_t y = 0; y < box->count[1]; y++)
            for (uint64_t x = 0; x < box->count[2]; x++)
                mine[box->start[0] + z][box->start[1] + y][box->start[2] + x] =
                    local[((z + 1) * box->array_shape[1] + y + 1) * box->array_shape[2] + x + 1];
    int rank;
    MPI_Comm_rank(grid, &rank);
    MPI_Reduce(mine, whole, NZ * NY * NX, MPI_DOUBLE, MPI_SUM, 0, grid);
    for (int k = 0; rank == 0 && k < NZ * NY * NX; k++)
        printf("%.17g\n", whole[k]);
}

int main(int argc, char **argv) {
    int ranks;
    int parts[3] = {0, 0, 0};
    MPI_Comm grid;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 3, parts);
    MPI_Cart_create(MPI_COMM_WORLD, 3, parts, (int[]){0, 0, 0}, 0, &grid);

    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_NORMAL);
    recipe.seed = 1;
    check(randgrid_recipe_set_stream(&recipe, "density"));
    check(randgrid_recipe_set_shape(&recipe, 3, lengths, (const char *[]){"z", "y", "x"}));

    const randgrid_box box = own_box(grid);
    double *local =
        calloc(box.array_shape[0] * box.array_shape[1] * box.array_shape[2], sizeof *local);
    check(randgrid_fill_box(&recipe, &box, local));
    print_whole(grid, &box, local);
    free(local);
    MPI_Finalize();
    return 0;
}
