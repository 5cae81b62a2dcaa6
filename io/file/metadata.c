#include "io/file/metadata.h"

#include "io/file/shared_pages.h"
#include "io/scales.h"
#include "io/values.h"

// The values of a large file start on a boundary that also suits Lustre's stripes.
enum { LARGE_FILE = 64 << 20, STRIPE_BYTES = 4 << 20, METADATA_BYTES = 32 << 10 };

static uint64_t alignment_of(const rg_layout *layout) {
    return rg_dataset_bytes(layout) >= LARGE_FILE ? STRIPE_BYTES : RG_LARGEST_PAGE;
}

uint64_t rg_file_bytes_needed(const randgrid_recipe *recipe) {
    const rg_layout layout = rg_layout_of(recipe);
    const uint64_t tiles = rg_tile_count(&layout);
    return METADATA_BYTES + rg_count_numbers(recipe) * sizeof(double) +
           tiles * (sizeof(uint64_t) + 1) + alignment_of(&layout) + rg_dataset_bytes(&layout);
}

static bool create_contents(hid_t file, const randgrid_recipe *recipe) {
    const rg_layout layout = rg_layout_of(recipe);
    const uint64_t tiles = rg_tile_count(&layout);
    RG_HANDLE checksums =
        rg_array_create(file, "checksums", H5T_STD_U64LE, 1, &tiles, H5D_ALLOC_TIME_EARLY);
    RG_HANDLE done = rg_array_create(file, "done", H5T_STD_U8LE, 1, &tiles, H5D_ALLOC_TIME_EARLY);
    RG_HANDLE values = rg_values_create(file, "values", recipe, H5D_ALLOC_TIME_LATE);
    if (checksums < 0 || done < 0 || values < 0 || !rg_values_name_axes(file, "values", recipe))
        return false;
    const rg_link_name scale = rg_free_link_name(file, "tile");
    const rg_axes axes = {1, {tiles}};
    return rg_scales_attach(file, "checksums", &axes, (const char *[]){scale.text}) &&
           rg_scales_attach(file, "done", &axes, (const char *[]){scale.text});
}

// Ends a watch over the writing of a file, and closes the file.
static randgrid_status conclude(rg_hdf5_watch *watch, hid_t file, bool written, const char *path) {
    const bool closed = file >= 0 && H5Fclose(file) >= 0;
    rg_hdf5_watch_end(watch);
    if (written && closed && !watch->cause.from_the_system)
        return RANDGRID_OK;
    return RG_FAILURE("cannot write '%s': %s", path, watch->cause.text);
}

// HDF5 gives a dataset its place in the file when its first value is written.
static bool place_values(hid_t file, const randgrid_recipe *recipe) {
    const uint64_t zero = 0;
    RG_HANDLE values = H5Dopen2(file, "values", H5P_DEFAULT);
    RG_HANDLE in_file = H5Dget_space(values);
    RG_HANDLE in_memory = H5Screate(H5S_SCALAR);
    return rg_select_first_box(in_file, H5S_SELECT_SET, recipe, (rg_run){0, 1}) == 1 &&
           H5Dwrite(values, rg_hdf5_type_of(recipe), in_memory, in_file, H5P_DEFAULT, &zero) >= 0;
}

// The values must start on a page boundary and come last, so that no tile shares a page with
// another tile or with the metadata. HDF5's alignment applies to all that an open file allocates,
// so the file is opened a second time for the values alone.
randgrid_status rg_metadata_create(const char *path, const randgrid_recipe *recipe) {
    const rg_layout layout = rg_layout_of(recipe);
    RG_HANDLE creation = H5Pcreate(H5P_FILE_CREATE);
    RG_HANDLE access = H5Pcreate(H5P_FILE_ACCESS);
    // The oldest file format stays readable after a kill; the newer ones mark a file as open.
    if (H5Pset_obj_track_times(creation, false) < 0 ||
        H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST) < 0)
        return rg_hdf5_failure("create", path);
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    RG_TRY(conclude(&watch, file, file >= 0 && create_contents(file, recipe), path));
    if (H5Pset_alignment(access, 1, alignment_of(&layout)) < 0)
        return rg_hdf5_failure("create", path);
    rg_hdf5_watch_begin(&watch);
    file = H5Fopen(path, H5F_ACC_RDWR, access);
    return conclude(&watch, file, file >= 0 && place_values(file, recipe), path);
}

// Sets the digest or, given none, `complete`.
static bool mark(hid_t file, const rg_digest *digest) {
    RG_HANDLE values = H5Dopen2(file, "values", H5P_DEFAULT);
    return digest ? rg_attributes_set_digest(values, digest) : rg_attributes_set_complete(values);
}

// HDF5 opens the file by its name, and only changes it once that is known to be still the file's.
static randgrid_status mark_and_sync(const rg_file *plain, const rg_digest *digest) {
    RG_TRY(rg_file_check_name(plain));
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    const hid_t file = H5Fopen(plain->path, H5F_ACC_RDWR, H5P_DEFAULT);
    const randgrid_status named = rg_file_check_name(plain);
    RG_TRY(conclude(&watch, file, named != RANDGRID_OK || (file >= 0 && mark(file, digest)),
                    plain->path));
    return named != RANDGRID_OK ? named : rg_file_sync(plain);
}

randgrid_status rg_metadata_seal(const rg_file *file, const rg_digest *digest) {
    RG_TRY(mark_and_sync(file, digest));
    return mark_and_sync(file, NULL);
}
