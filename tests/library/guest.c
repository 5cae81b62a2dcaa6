// A host program for librandgrid_hdf5:  guest SCENARIO FILE
//
// `write` makes /own and /inputs/dW, and each rank prints the call's status and message. The other
// scenarios print nothing unless a check fails.
#include <randgrid/hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef RG_ON_STANDIN
#include <cuda_runtime_api.h>
#endif

#define CHECK(condition) check((condition), #condition)
#define REFUSED(call, words) CHECK((call) != RANDGRID_OK && strstr(randgrid_last_error(), words))

static MPI_Comm team;
static int rank;

static void check(int holds, const char *condition) {
    if (holds)
        return;
    fprintf(stderr, "%s is false: %s\n", condition, randgrid_last_error());
    MPI_Abort(MPI_COMM_WORLD, 3);
}

static hid_t create_file(const char *path) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, team, MPI_INFO_NULL);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    const hid_t space = H5Screate(H5S_SCALAR);
    const hid_t own =
        H5Dcreate2(file, "own", H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    CHECK(H5Dwrite(own, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &(int){42}) >= 0);
    H5Gclose(H5Gcreate2(file, "inputs", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    H5Dclose(own);
    H5Sclose(space);
    H5Pclose(access);
    return file;
}

static randgrid_recipe paths(uint64_t count) {
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_NORMAL);
    recipe.seed = 1;
    recipe.type = RANDGRID_FLOAT32;
    CHECK(!randgrid_recipe_set_shape(&recipe, 3, (uint64_t[]){count, 100, 3},
                                     (const char *[]){"path", "step", "factor"}));
    return recipe;
}

static randgrid_numbers long_weights(void) {
    static double weights[5000];
    for (int k = 0; k < 5000; k++)
        weights[k] = k % 7;
    return (randgrid_numbers){weights, 5000};
}

static void write_paths(hid_t file) {
    const char *count = getenv("PATHS");
    randgrid_recipe recipe = paths(count ? strtoull(count, NULL, 10) : 20000);
    if (getenv("WEIGHTED")) {
        recipe.distribution = RANDGRID_CATEGORICAL;
        recipe.type = RANDGRID_INT32;
        recipe.weights = long_weights();
    }
    const randgrid_status status = randgrid_hdf5_write(team, file, "inputs/dW", &recipe, NULL);
    printf("%d %s\n", status, status ? randgrid_last_error() : "");
    fflush(stdout);
}

static void keep_progress(void *share, double done_bytes, double total_bytes) {
    CHECK(rank == 0 && done_bytes / total_bytes >= *(double *)share);
    *(double *)share = done_bytes / total_bytes;
}

static herr_t count_error(hid_t errors, void *count) {
    (void)errors;
    return ++*(int *)count;
}

static void check_refusals(hid_t file) {
    randgrid_recipe recipe = paths(9);
    randgrid_hdf5_settings settings = RANDGRID_HDF5_SETTINGS_INIT;
    REFUSED(randgrid_hdf5_write(team, file, "own", &recipe, NULL), "already exists");
    REFUSED(randgrid_hdf5_write(team, file, "inputs", &recipe, NULL), "already exists");
    REFUSED(randgrid_hdf5_write(team, file, "absent/x", &recipe, NULL), "no group 'absent/'");
    REFUSED(randgrid_hdf5_write(team, file, "inputs/", &recipe, NULL), "1 to 255 bytes");
    REFUSED(randgrid_hdf5_write(team, file, rank ? "x" : "y", &recipe, NULL),
            "name is not the same");
    REFUSED(randgrid_hdf5_write(team, file, rank ? NULL : "x", &recipe, NULL), "rank 1");
    REFUSED(randgrid_hdf5_write(team, file, "x", rank ? NULL : &recipe, NULL), "recipe is NULL");
    REFUSED(randgrid_hdf5_write(team, rank ? -1 : file, "x", &recipe, NULL), "not an open file");
    REFUSED(randgrid_hdf5_write(MPI_COMM_NULL, file, "x", &recipe, NULL), "MPI_COMM_NULL");
    REFUSED(randgrid_hdf5_write(MPI_COMM_SELF, file, "x", &recipe, NULL), "same communicator");
    settings.device = rank ? 99 : -1;
    REFUSED(randgrid_hdf5_write(team, file, "x", &recipe, &settings), "cuda back end");
    recipe.seed = (uint64_t)rank;
    REFUSED(randgrid_hdf5_write(team, file, "x", &recipe, NULL), "seed is not the same");
    recipe = paths(UINT64_C(1) << 48);
    REFUSED(randgrid_hdf5_write(team, file, "x", &recipe, NULL), "not enough space");
    REFUSED(randgrid_hdf5_verify(team, file, "x", NULL), "there is no dataset 'x'");
    REFUSED(randgrid_hdf5_read_recipe(file, "own", &recipe), "has no recipe");
}

static void check_a_changed_value_is_found(hid_t file) {
    const randgrid_recipe recipe = paths(1);
    static const float zeros[300];
    CHECK(!randgrid_hdf5_write(team, file, "changed", &recipe, NULL));
    const hid_t values = H5Dopen2(file, "changed", H5P_DEFAULT);
    CHECK(H5Dwrite(values, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, zeros) >= 0);
    H5Dclose(values);
    CHECK(randgrid_hdf5_verify(team, file, "changed", NULL) == RANDGRID_MISMATCH);
}

// Its axes' names are taken: by a scale of another length, by itself, and by the host's own
// dataset.
static void write_weighted(hid_t file) {
    const randgrid_numbers weights = long_weights();
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_MTGP32_11213, RANDGRID_CATEGORICAL);
    recipe.weights = weights;
    CHECK(!randgrid_recipe_set_shape(&recipe, 3, (uint64_t[]){5, 6, 7},
                                     (const char *[]){"path", "kind", "own"}));
    CHECK(!randgrid_hdf5_write(team, file, "/kind", &recipe, NULL));
    CHECK(!randgrid_hdf5_read_recipe(file, "kind", &recipe));
    CHECK(recipe.weights.values != weights.values && recipe.weights.values[4999] == 4999 % 7);
}

static void check_manners(hid_t file) {
    double share = 0;
    int errors = 0;
    randgrid_hdf5_settings settings = RANDGRID_HDF5_SETTINGS_INIT;
    settings.progress = keep_progress;
    settings.context = &share;
    H5Eset_auto2(H5E_DEFAULT, count_error, &errors);
#ifdef RG_ON_STANDIN
    settings.backend = RANDGRID_CUDA;
    CHECK(cudaSetDevice(2) == cudaSuccess);
#endif
    randgrid_recipe recipe = paths(5000);
    check_refusals(file);
    CHECK(!randgrid_hdf5_write(team, file, "inputs/dW", &recipe, &settings));
    CHECK(share == (rank == 0));
    CHECK(!randgrid_hdf5_verify(team, file, "/inputs/dW", NULL));
    CHECK(!randgrid_hdf5_read_recipe(file, "inputs/dW", &recipe));
    recipe.replicate = 1;
    CHECK(!randgrid_hdf5_write(team, file, "inputs/again", &recipe, NULL));
    check_a_changed_value_is_found(file);
    write_weighted(file);
    CHECK(errors == 0 && H5Fget_obj_count(file, H5F_OBJ_ALL) == 1);
    CHECK(H5Dopen2(file, "absent", H5P_DEFAULT) < 0 && errors == 1);
#ifdef RG_ON_STANDIN
    int device;
    CHECK(cudaGetDevice(&device) == cudaSuccess && device == 2);
#endif
}

static void write_alone(const char *path) {
    const randgrid_recipe recipe = paths(7);
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    CHECK(!randgrid_hdf5_write(MPI_COMM_SELF, file, "values", &recipe, NULL) && !H5Fclose(file));
    file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    REFUSED(randgrid_hdf5_write(MPI_COMM_SELF, file, "x", &recipe, NULL), "only for reading");
    CHECK(!randgrid_hdf5_verify(MPI_COMM_SELF, file, "values", NULL) && !H5Fclose(file));
}

// More datasets on the same axes than one attribute could list.
static void write_many(const char *path) {
    const randgrid_recipe recipe = paths(1);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const randgrid_hdf5_settings settings = {.backend = RANDGRID_CPU, .device = -1, .threads = 1};
    for (int number = 0; number < 5500; number++) {
        char name[16];
        snprintf(name, sizeof name, "z%d", number);
        CHECK(!randgrid_hdf5_write(MPI_COMM_SELF, file, name, &recipe, &settings));
    }
    CHECK(H5Fclose(file) >= 0);
}

int main(int argc, char **argv) {
    if (argc < 3 || !randgrid_hdf5_verify(MPI_COMM_WORLD, 0, "too early", NULL))
        return 2;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int half = argc > 3 ? rank % 2 : 0; // a second file is for the odd ranks
    MPI_Comm_split(MPI_COMM_WORLD, half, rank, &team);
    MPI_Comm_rank(team, &rank);
    if (strcmp(argv[1], "alone") == 0) {
        write_alone(argv[2]);
    } else if (strcmp(argv[1], "many") == 0) {
        write_many(argv[2]);
    } else {
        const hid_t file = create_file(argv[2 + half]);
        (strcmp(argv[1], "write") == 0 ? write_paths : check_manners)(file);
        CHECK(H5Fclose(file) >= 0);
    }
    MPI_Comm_free(&team);
    MPI_Finalize();
    return 0;
}
