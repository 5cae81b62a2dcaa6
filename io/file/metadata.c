#include "io/file/metadata.h"

#include <string.h>

#include "io/file/shared_pages.h"
#include "io/scales.h"
#include "io/values.h"

// The values of a large file start on a boundary that also suits Lustre's stripes.
enum { LARGE_FILE = 64 << 20, STRIPE_BYTES = 4 << 20, METADATA_BYTES = 32 << 10 };

static uint64_t alignment_of(rg_named_recipes datasets) {
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        const rg_layout layout = rg_layout_of(&dataset->recipe);
        if (rg_dataset_bytes(&layout) >= LARGE_FILE)
            return STRIPE_BYTES;
    }
    return RG_LARGEST_PAGE;
}

uint64_t rg_file_bytes_needed(rg_named_recipes datasets) {
    uint64_t bytes = 0;
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        const rg_layout layout = rg_layout_of(&dataset->recipe);
        bytes += METADATA_BYTES + rg_count_numbers(&dataset->recipe) * sizeof(double) +
                 rg_tile_count(&layout) * (sizeof(uint64_t) + 1) + alignment_of(datasets) +
                 rg_dataset_bytes(&layout);
    }
    return bytes;
}

// Opens the root group, or creates any other group with the groups above it.
static hid_t make_group(hid_t file, const char *path) {
    if (strcmp(path, "/") == 0)
        return H5Gopen2(file, path, H5P_DEFAULT);
    RG_HANDLE links = H5Pcreate(H5P_LINK_CREATE);
    RG_HANDLE creation = H5Pcreate(H5P_GROUP_CREATE);
    if (H5Pset_create_intermediate_group(links, true) < 0 ||
        H5Pset_obj_track_times(creation, false) < 0)
        return H5I_INVALID_HID;
    return H5Gcreate2(file, path, links, creation, H5P_DEFAULT);
}

static bool create_dataset(hid_t file, const rg_named_recipe *dataset) {
    const randgrid_recipe *recipe = &dataset->recipe;
    const char *name = rg_name_of(dataset->name);
    const rg_layout layout = rg_layout_of(recipe);
    const uint64_t tiles = rg_tile_count(&layout);
    RG_HANDLE records = make_group(file, rg_record_names_of(dataset->name).group.text);
    RG_HANDLE checksums =
        rg_array_create(records, "checksums", H5T_STD_U64LE, 1, &tiles, H5D_ALLOC_TIME_EARLY);
    RG_HANDLE done =
        rg_array_create(records, "done", H5T_STD_U8LE, 1, &tiles, H5D_ALLOC_TIME_EARLY);
    RG_HANDLE values = rg_values_create(file, name, recipe, H5D_ALLOC_TIME_LATE);
    if (checksums < 0 || done < 0 || values < 0 || !rg_values_name_axes(file, name, recipe))
        return false;
    const rg_link_name scale = rg_free_link_name(records, "tile");
    const rg_axes axes = {1, {tiles}};
    return rg_scales_attach(records, "checksums", &axes, (const char *[]){scale.text}) &&
           rg_scales_attach(records, "done", &axes, (const char *[]){scale.text});
}

static bool for_all(hid_t file, rg_named_recipes datasets,
                    bool (*write_one)(hid_t, const rg_named_recipe *)) {
    bool written = file >= 0;
    RG_EACH_NAMED_RECIPE (dataset, datasets)
        written = written && write_one(file, dataset);
    return written;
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
static bool place_values(hid_t file, const rg_named_recipe *dataset) {
    const randgrid_recipe *recipe = &dataset->recipe;
    const uint64_t zero = 0;
    RG_HANDLE values = H5Dopen2(file, dataset->name, H5P_DEFAULT);
    RG_HANDLE in_file = H5Dget_space(values);
    RG_HANDLE in_memory = H5Screate(H5S_SCALAR);
    return rg_select_first_box(in_file, H5S_SELECT_SET, recipe, (rg_run){0, 1}) == 1 &&
           H5Dwrite(values, rg_hdf5_type_of(recipe), in_memory, in_file, H5P_DEFAULT, &zero) >= 0;
}

// The values must start on a page boundary and come last, so that no tile shares a page with
// another tile or with the metadata. HDF5's alignment applies to all that an open file allocates,
// so the file is opened a second time for the values alone.
randgrid_status rg_metadata_create(const char *path, rg_named_recipes datasets) {
    RG_HANDLE creation = H5Pcreate(H5P_FILE_CREATE);
    RG_HANDLE access = H5Pcreate(H5P_FILE_ACCESS);
    // The oldest file format stays readable after a kill; the newer ones mark a file as open.
    if (H5Pset_obj_track_times(creation, false) < 0 ||
        H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST) < 0)
        return rg_hdf5_failure("create", path);
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    RG_TRY(conclude(&watch, file, for_all(file, datasets, create_dataset), path));
    if (H5Pset_alignment(access, 1, alignment_of(datasets)) < 0)
        return rg_hdf5_failure("create", path);
    rg_hdf5_watch_begin(&watch);
    file = H5Fopen(path, H5F_ACC_RDWR, access);
    return conclude(&watch, file, for_all(file, datasets, place_values), path);
}

// Sets the digest or, if `digest` is NULL, sets `complete`.
static bool mark(hid_t file, const char *name, const rg_digest *digest) {
    RG_HANDLE values = H5Dopen2(file, name, H5P_DEFAULT);
    return digest ? rg_attributes_set_digest(values, digest) : rg_attributes_set_complete(values);
}

// HDF5 can open the file only by its path. So the path is checked before and after, in case another
// file has taken it.
static randgrid_status mark_and_sync(const rg_file *plain, const char *name,
                                     const rg_digest *digest) {
    RG_TRY(rg_file_check_name(plain));
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    const hid_t file = H5Fopen(plain->path, H5F_ACC_RDWR, H5P_DEFAULT);
    const randgrid_status named = rg_file_check_name(plain);
    RG_TRY(conclude(&watch, file, named != RANDGRID_OK || (file >= 0 && mark(file, name, digest)),
                    plain->path));
    return named != RANDGRID_OK ? named : rg_file_sync(plain);
}

randgrid_status rg_metadata_seal(const rg_file *file, const char *name, const rg_digest *digest) {
    RG_TRY(mark_and_sync(file, name, digest));
    return mark_and_sync(file, name, NULL);
}
