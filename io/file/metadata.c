#include "io/file/metadata.h"

#include "base/layout.h"
#include "io/attributes.h"
#include "io/file/plain.h"

enum { ALIGNED_FROM = 64 << 20, ALIGNMENT = 4 << 20, METADATA_BYTES = 16 << 10 };

static uint64_t with_alignment(uint64_t bytes) {
    return bytes + (bytes >= ALIGNED_FROM ? ALIGNMENT : 0);
}

uint64_t rg_file_bytes_needed(const randgrid_recipe *recipe) {
    const uint64_t tiles = rg_tile_count(recipe);
    return METADATA_BYTES + with_alignment(rg_dataset_bytes(recipe)) +
           with_alignment(tiles * sizeof(uint64_t)) + with_alignment(tiles);
}

// Filling would write every byte twice, and times would make equal runs differ.
static hid_t create_dataset(hid_t file, const char *name, hid_t type, int axes,
                            const uint64_t *lengths) {
    hsize_t extent[3];
    for (int axis = 0; axis < axes; axis++)
        extent[axis] = lengths[axis];
    RG_HANDLE space = H5Screate_simple(axes, extent, NULL);
    RG_HANDLE creation = H5Pcreate(H5P_DATASET_CREATE);
    if (H5Pset_layout(creation, H5D_CONTIGUOUS) < 0 ||
        H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY) < 0 ||
        H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER) < 0 ||
        H5Pset_obj_track_times(creation, false) < 0)
        return H5I_INVALID_HID;
    return H5Dcreate2(file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
}

static bool create_contents(hid_t file, const rg_dataset *dataset) {
    const uint64_t tiles = rg_tile_count(&dataset->recipe);
    uint64_t lengths[3];
    const int axes = rg_dataset_axes(dataset, lengths);
    RG_HANDLE checksums = create_dataset(file, "checksums", H5T_STD_U64LE, 1, &tiles);
    RG_HANDLE done = create_dataset(file, "done", H5T_STD_U8LE, 1, &tiles);
    RG_HANDLE values =
        create_dataset(file, "values", rg_hdf5_file_type(&dataset->recipe), axes, lengths);
    return checksums >= 0 && done >= 0 && values >= 0 && rg_attributes_create(values, dataset);
}

static randgrid_status close_file(hid_t file, bool written, const char *path) {
    const randgrid_status status = written ? RANDGRID_OK : rg_hdf5_failure("write", path);
    if (H5Fclose(file) < 0 && written)
        return rg_hdf5_failure("write", path);
    return status;
}

randgrid_status rg_metadata_create(const char *path, const rg_dataset *dataset) {
    RG_HANDLE creation = H5Pcreate(H5P_FILE_CREATE);
    RG_HANDLE access = H5Pcreate(H5P_FILE_ACCESS);
    // The oldest file format stays readable after a kill; the newer ones mark a file as open.
    if (H5Pset_obj_track_times(creation, false) < 0 ||
        H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST) < 0 ||
        H5Pset_alignment(access, ALIGNED_FROM, ALIGNMENT) < 0)
        return rg_hdf5_failure("create", path);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    if (file < 0)
        return rg_hdf5_failure("create", path);
    return close_file(file, create_contents(file, dataset), path);
}

// Sets the digest or, given none, `complete`.
static bool mark(hid_t file, const rg_digest *digest) {
    RG_HANDLE values = H5Dopen2(file, "values", H5P_DEFAULT);
    return digest ? rg_attributes_set_digest(values, digest) : rg_attributes_set_complete(values);
}

static randgrid_status mark_and_sync(const rg_file *plain, const rg_digest *digest) {
    const hid_t file = H5Fopen(plain->path, H5F_ACC_RDWR, H5P_DEFAULT);
    if (file < 0)
        return rg_hdf5_failure("open", plain->path);
    RG_TRY(close_file(file, mark(file, digest), plain->path));
    return rg_file_sync(plain);
}

randgrid_status rg_metadata_seal(const char *path, const rg_digest *digest) {
    rg_file plain;
    RG_TRY(rg_file_open(&plain, path, true));
    const randgrid_status status =
        mark_and_sync(&plain, digest) ? RG_FAILED : mark_and_sync(&plain, NULL);
    rg_file_close(&plain);
    return status;
}
