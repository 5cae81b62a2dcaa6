// Writes a recipe's dataset through librandgrid_hdf5:  bench_guest FILE RECIPE...
#include <randgrid/hdf5.h>

#include "cli/options.h"
#include "timing.h"

int main(int argc, char **argv) {
    rg_options options;
    randgrid_recipe recipe;
    MPI_Init(&argc, &argv);
    CHECK(rg_options_parse(argc, argv, RG_TAKES_FILE | RG_TAKES_RECIPE, &options) ||
          rg_recipe_of_request(&options.common.request, NULL, &recipe));
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    const hid_t file = H5Fcreate(options.file, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    CHECK(randgrid_hdf5_write(MPI_COMM_WORLD, file, "noise", &recipe, NULL));
    CHECK(H5Fclose(file) < 0 || H5Pclose(access) < 0);
    return MPI_Finalize();
}
