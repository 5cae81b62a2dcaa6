// A particle code writes its three random inputs into its own output file, on any number of ranks.
//
//     mpirun -n 4 ./particles && randgrid verify particles.h5
#include <stdio.h>

#include <randgrid/hdf5.h>

enum { PARTICLES = 400000 };

static void check(randgrid_status status) {
    if (status != RANDGRID_OK) {
        fprintf(stderr, "%s\n", randgrid_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

// One seed for the study, and a stream for each input.
static void write_input(hid_t group, const char *name, randgrid_recipe recipe, int axes) {
    recipe.seed = 2026;
    check(randgrid_recipe_set_stream(&recipe, name));
    check(randgrid_recipe_set_shape(&recipe, axes, (uint64_t[]){PARTICLES, 3},
                                    (const char *[]){"particle", "component"}));
    check(randgrid_hdf5_write(MPI_COMM_WORLD, group, name, &recipe, NULL));
}

int main(int argc, char **argv) {
    int provided; // The library's helper threads make no MPI calls, so this level is enough.
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    const hid_t file = H5Fcreate("particles.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    const hid_t inputs = H5Gcreate2(file, "inputs", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);

    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_UNIFORM);
    recipe.high = 100;
    write_input(inputs, "position", recipe, 2);

    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_NORMAL);
    recipe.stddev = 0.5;
    write_input(inputs, "velocity", recipe, 2);

    static const double spectrum[][2] = {{1, 0}, {2, 7.5}, {5, 0}};
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_TABULATED);
    recipe.table = (randgrid_numbers){spectrum[0], 6};
    write_input(inputs, "energy", recipe, 1);

    H5Gclose(inputs);
    H5Pclose(access);
    const herr_t closed = H5Fclose(file);
    MPI_Finalize();
    return closed < 0;
}
