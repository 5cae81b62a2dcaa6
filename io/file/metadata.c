#include "io/file/metadata.h"

#include "io/scales.h"
#include "io/values.h"

rg_named_recipe *rg_find_named_recipe(rg_named_recipes datasets, const char *name) {
    RG_EACH_NAMED_RECIPE (dataset, datasets)
        if (strcmp(dataset->name + 1, name) == 0)
            return dataset;
    return NULL;
}

static rg_study_record study_record_of(rg_named_recipes datasets) {
    rg_study_record study = {0};
    RG_EACH_NAMED_RECIPE (dataset, datasets)
        snprintf(study.names[study.count++], sizeof *study.names, "%s", dataset->name + 1);
    return study;
}

rg_digest rg_file_digest(rg_named_recipes datasets) {
    if (!rg_is_study(datasets))
        return datasets.items->digest;
    const rg_study_record study = study_record_of(datasets);
    rg_digest digests[RANDGRID_MAX_VARIABLES];
    for (size_t k = 0; k < datasets.count; k++)
        digests[k] = datasets.items[k].digest;
    return rg_study_digest(&study, digests);
}

static uint64_t sum_over(rg_named_recipes datasets, uint64_t (*measure)(const rg_layout *)) {
    uint64_t sum = 0;
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        const rg_layout layout = rg_layout_of(&dataset->recipe);
        sum = rg_min_u64(sum, UINT64_MAX - measure(&layout)) + measure(&layout);
    }
    return sum;
}

uint64_t rg_total_tiles(rg_named_recipes datasets) { return sum_over(datasets, rg_tile_count); }
uint64_t rg_total_bytes(rg_named_recipes datasets) { return sum_over(datasets, rg_dataset_bytes); }

randgrid_status rg_check_total_size(rg_named_recipes datasets) {
    if (sum_over(datasets, rg_value_count) <= RG_MAX_VALUES)
        return RANDGRID_OK;
    return RG_BAD_RECIPE("the variables together have more than 2^60 values");
}

// A large dataset starts on a boundary that also suits Lustre's stripes.
enum { LARGE_DATASET = 256 << 20, STRIPE_BYTES = 16 << 20, METADATA_BYTES = 32 << 10 };

static uint64_t alignment_of(const rg_named_recipe *dataset) {
    const rg_layout layout = rg_layout_of(&dataset->recipe);
    return rg_dataset_bytes(&layout) >= LARGE_DATASET ? STRIPE_BYTES : RG_LARGEST_PAGE;
}

uint64_t rg_file_bytes_needed(rg_named_recipes datasets) {
    uint64_t bytes = 0;
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        const rg_layout layout = rg_layout_of(&dataset->recipe);
        bytes += METADATA_BYTES + rg_count_numbers(&dataset->recipe) * sizeof(double) +
                 rg_tile_count(&layout) * (sizeof(uint64_t) + 1) + alignment_of(dataset) +
                 rg_dataset_bytes(&layout);
    }
    return bytes;
}

// Opens a group, which is first created if it is not there.
static hid_t open_group(hid_t location, const char *path) {
    if (H5Lexists(location, path, H5P_DEFAULT) > 0)
        return H5Gopen2(location, path, H5P_DEFAULT);
    RG_HANDLE link = H5Pcreate(H5P_LINK_CREATE);
    RG_HANDLE creation = H5Pcreate(H5P_GROUP_CREATE);
    if (H5Pset_char_encoding(link, rg_character_set_of(path)) < 0 ||
        H5Pset_obj_track_times(creation, false) < 0)
        return H5I_INVALID_HID;
    return H5Gcreate2(location, path, link, creation, H5P_DEFAULT);
}

static hid_t open_records(hid_t file, const char *dataset) {
    if (strcmp(dataset, RG_MAIN_DATASET) == 0)
        return H5Gopen2(file, "/", H5P_DEFAULT);
    RG_HANDLE all = open_group(file, RG_STUDY_GROUP);
    return open_group(all, rg_name_of(dataset));
}

static bool create_dataset(hid_t file, const rg_named_recipe *dataset) {
    const randgrid_recipe *recipe = &dataset->recipe;
    const char *name = rg_name_of(dataset->name);
    const rg_layout layout = rg_layout_of(recipe);
    const uint64_t tiles = rg_tile_count(&layout);
    RG_HANDLE records = open_records(file, dataset->name);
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

static bool create_all(hid_t file, rg_named_recipes datasets) {
    const rg_study_record study = study_record_of(datasets);
    bool written = file >= 0 && (!rg_is_study(datasets) || rg_study_create(file, &study));
    RG_EACH_NAMED_RECIPE (dataset, datasets)
        written = written && create_dataset(file, dataset);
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

// Places the datasets that have this alignment. HDF5's alignment applies to all that an open file
// allocates, so the file is opened for them alone.
static randgrid_status place_all(const char *path, hid_t access, rg_named_recipes datasets,
                                 uint64_t alignment) {
    bool has_any = false;
    RG_EACH_NAMED_RECIPE (dataset, datasets)
        has_any |= alignment_of(dataset) == alignment;
    if (!has_any)
        return RANDGRID_OK;
    if (H5Pset_alignment(access, 1, alignment) < 0)
        return rg_hdf5_failure("create", path);
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    const hid_t file = H5Fopen(path, H5F_ACC_RDWR, access);
    bool written = file >= 0;
    RG_EACH_NAMED_RECIPE (dataset, datasets)
        written = written && (alignment_of(dataset) != alignment || place_values(file, dataset));
    return conclude(&watch, file, written, path);
}

// Each dataset's values must start on a page boundary and come after all the metadata, so that no
// tile shares a page with another tile or with the metadata.
randgrid_status rg_metadata_create(const char *path, rg_named_recipes datasets) {
    RG_HANDLE creation = H5Pcreate(H5P_FILE_CREATE);
    RG_HANDLE access = H5Pcreate(H5P_FILE_ACCESS);
    // The oldest file format stays readable after a kill; the newer ones mark a file as open.
    // Without a sieve buffer, closing a dataset writes nothing. HDF5 1.14 crashes if that fails.
    if (H5Pset_obj_track_times(creation, false) < 0 || H5Pset_sieve_buf_size(access, 0) < 0 ||
        H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST) < 0)
        return rg_hdf5_failure("create", path);
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    RG_TRY(conclude(&watch, file, create_all(file, datasets), path));
    RG_TRY(place_all(path, access, datasets, RG_LARGEST_PAGE));
    return place_all(path, access, datasets, STRIPE_BYTES);
}

typedef struct {
    const char *name; // of a dataset, or NULL for the study
    const rg_digest *digest;
} digest_of;

static bool set_digest(hid_t file, const void *context) {
    const digest_of *target = context;
    if (!target->name)
        return rg_study_set_digest(file, target->digest);
    RG_HANDLE values = H5Dopen2(file, target->name, H5P_DEFAULT);
    return rg_attributes_set_digest(values, target->digest);
}

static bool set_all_digests(hid_t file, const void *context) {
    const rg_named_recipes datasets = *(const rg_named_recipes *)context;
    RG_EACH_NAMED_RECIPE (dataset, datasets)
        if (!set_digest(file, &(digest_of){dataset->name, &dataset->digest}))
            return false;
    const rg_digest digest = rg_file_digest(datasets);
    return !rg_is_study(datasets) || rg_study_set_digest(file, &digest);
}

static bool set_all_complete(hid_t file, const void *context) {
    const rg_named_recipes datasets = *(const rg_named_recipes *)context;
    RG_EACH_NAMED_RECIPE (dataset, datasets) {
        RG_HANDLE values = H5Dopen2(file, dataset->name, H5P_DEFAULT);
        if (!rg_attributes_set_complete(values))
            return false;
    }
    return true;
}

// HDF5 can open the file only by its path. So the path is checked before and after, in case another
// file has taken it.
static randgrid_status change_and_sync(const rg_file *plain, bool (*change)(hid_t, const void *),
                                       const void *context) {
    RG_TRY(rg_file_check_name(plain));
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    const hid_t file = H5Fopen(plain->path, H5F_ACC_RDWR, H5P_DEFAULT);
    const randgrid_status named = rg_file_check_name(plain);
    RG_TRY(conclude(&watch, file, named != RANDGRID_OK || (file >= 0 && change(file, context)),
                    plain->path));
    return named != RANDGRID_OK ? named : rg_file_sync(plain);
}

randgrid_status rg_metadata_seal(const rg_file *file, rg_named_recipes datasets) {
    RG_TRY(change_and_sync(file, set_all_digests, &datasets));
    return change_and_sync(file, set_all_complete, &datasets);
}

randgrid_status rg_metadata_set_digest(const rg_file *file, const char *name,
                                       const rg_digest *digest) {
    return change_and_sync(file, set_digest, &(digest_of){name, digest});
}
