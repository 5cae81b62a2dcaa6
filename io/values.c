#include "io/values.h"

#include <errno.h>
#include <stdlib.h>

#include "base/box.h"
#include "io/scales.h"
#include "recipe/shape.h"

hid_t rg_hdf5_type_of(const randgrid_recipe *recipe) {
    const rg_type *type = rg_type_of(recipe);
    if (type->kind == RG_REALS)
        return type->bytes == 8 ? H5T_IEEE_F64LE : H5T_IEEE_F32LE;
    if (type->kind == RG_INTEGERS)
        return type->bytes == 8 ? H5T_STD_I64LE : H5T_STD_I32LE;
    return H5T_STD_U32LE;
}

hid_t rg_values_create(hid_t location, const char *name, const randgrid_recipe *recipe,
                       H5D_alloc_time_t allocation) {
    const rg_axes axes = rg_recipe_axes(recipe);
    const hid_t values = rg_array_create(location, name, rg_hdf5_type_of(recipe), axes.count,
                                         axes.lengths, allocation);
    if (values < 0 || rg_attributes_create(location, name, values, recipe))
        return values;
    rg_hdf5_release(&values);
    return H5I_INVALID_HID;
}

bool rg_values_name_axes(hid_t location, const char *name, const randgrid_recipe *recipe) {
    const rg_axes axes = rg_recipe_axes(recipe);
    const char *axis_names[RANDGRID_MOST_AXES];
    for (int axis = 0; axis < axes.count; axis++)
        axis_names[axis] = rg_axis_name(recipe, axis);
    return rg_scales_attach(location, name, &axes, axis_names);
}

uint64_t rg_select_first_box(hid_t space, H5S_seloper_t how, const randgrid_recipe *recipe,
                             rg_run run) {
    const rg_axes axes = rg_recipe_axes(recipe);
    const randgrid_box box = rg_first_box_of_run(&axes, run);
    hsize_t start[RANDGRID_MOST_AXES];
    hsize_t count[RANDGRID_MOST_AXES];
    uint64_t size = 1;
    for (int axis = 0; axis < axes.count; axis++) {
        start[axis] = box.start[axis];
        count[axis] = box.count[axis];
        size *= count[axis];
    }
    return H5Sselect_hyperslab(space, how, start, NULL, count, NULL) >= 0 ? size : 0;
}

randgrid_status rg_values_describe(hid_t values, const char *name, rg_description *about) {
    RG_TRY(rg_attributes_read(values, about));
    const rg_axes axes = rg_recipe_axes(&about->recipe);
    if (!rg_array_is(values, rg_hdf5_type_of(&about->recipe), axes.count, axes.lengths))
        return RG_FAILURE("%s does not have the type and shape that the recipe gives", name);
    return rg_attributes_cross_check(values, about);
}

// Reads into `in` or writes from `out`. It moves one box at a time, because HDF5 can see that a
// single box is contiguous without walking through its rows.
static randgrid_status transfer(const rg_hdf5_values *file, rg_run range, char *in,
                                const char *out) {
    const hid_t type = rg_hdf5_type_of(file->recipe);
    RG_HANDLE in_file = H5Dget_space(file->values);
    for (uint64_t done = 0; done < range.count;) {
        const size_t at = done * rg_type_of(file->recipe)->bytes;
        const hsize_t count = rg_select_first_box(in_file, H5S_SELECT_SET, file->recipe,
                                                  (rg_run){range.first + done, range.count - done});
        RG_HANDLE in_memory = H5Screate_simple(1, &count, NULL);
        errno = 0;
        // OMPIO reports success for a failed read, so errno is checked as well.
        if (count == 0 ||
            (in ? H5Dread(file->values, type, in_memory, in_file, H5P_DEFAULT, in + at)
                : H5Dwrite(file->values, type, in_memory, in_file, H5P_DEFAULT, out + at)) < 0 ||
            errno == EIO) {
            const rg_hdf5_cause cause = rg_hdf5_transfer_cause(errno);
            return RG_FAILURE("cannot %s '%s': %s%s", in ? "read" : "write", file->name, cause.text,
                              in || cause.from_the_system ? "" : ". Is the disk full?");
        }
        done += count;
    }
    return RANDGRID_OK;
}

randgrid_status rg_values_read(const rg_hdf5_values *from, rg_run range, void *values) {
    return transfer(from, range, values, NULL);
}

randgrid_status rg_values_write(const rg_hdf5_values *to, rg_run range, const void *values) {
    return transfer(to, range, NULL, values);
}

enum { CHUNK_CACHE_BYTES = 256 << 20, CHUNK_CACHE_SLOTS = 100003 };

bool rg_names_add(rg_names *names, const char *path) {
    path += strspn(path, "/");
    const size_t bytes = strlen(path) + 2;
    char *longer = realloc(names->text, names->bytes + bytes);
    if (!longer)
        return false;
    longer[names->bytes] = '/';
    memcpy(longer + names->bytes + 1, path, bytes - 1);
    *names = (rg_names){longer, names->bytes + bytes, names->count + 1};
    return true;
}

// A dataset has a recipe if it has either of two attributes. Losing one of them then does not hide
// the dataset from `verify`.
static bool has_recipe(hid_t object) {
    return H5Iget_type(object) == H5I_DATASET &&
           (H5Aexists(object, "storage_index") != 0 || H5Aexists(object, "draw_index") != 0);
}

static herr_t visit(hid_t root, const char *name, const H5L_info_t *link, void *names) {
    if (link->type != H5L_TYPE_HARD)
        return 0;
    RG_HANDLE object = H5Oopen(root, name, H5P_DEFAULT);
    return object >= 0 && (!has_recipe(object) || rg_names_add(names, name)) ? 0 : -1;
}

randgrid_status rg_catalogue_list(hid_t file, rg_names *names) {
    if (H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, names) < 0)
        return RG_FAILURE("its objects cannot all be listed (%s)", rg_hdf5_last_cause().text);
    return RANDGRID_OK;
}

randgrid_status rg_catalogue_open(hid_t location, const char *name, hid_t *values,
                                  rg_description *about) {
    RG_HANDLE access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, CHUNK_CACHE_SLOTS, CHUNK_CACHE_BYTES, 1);
    *about = (rg_description){0};
    *values = H5Dopen2(location, name, access);
    if (*values < 0)
        return RG_REFUSAL("there is no dataset '%s'", name);
    if (!has_recipe(*values))
        return RG_REFUSAL("the dataset '%s' has no recipe", name);
    if (rg_values_describe(*values, "it", about) != RANDGRID_OK)
        return RG_FAILURE("the dataset '%s' cannot be read: %s", name, rg_error_message());
    return RANDGRID_OK;
}
