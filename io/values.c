#include "io/values.h"

#include "base/box.h"
#include "io/scales.h"
#include "recipe/shape.h"
#include <errno.h>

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

bool rg_collective_open(rg_collective *collective, hid_t location, const char *name,
                        const randgrid_recipe *recipe) {
    *collective = (rg_collective){.recipe = recipe, .transfer = H5Pcreate(H5P_DATASET_XFER)};
    if (H5Pset_dxpl_mpio(collective->transfer, H5FD_MPIO_COLLECTIVE) < 0)
        return false;
    collective->values = H5Dopen2(location, name, H5P_DEFAULT);
    return collective->values >= 0;
}

static bool select_range(hid_t space, const randgrid_recipe *recipe, rg_run range) {
    bool selected = H5Sselect_none(space) >= 0;
    for (H5S_seloper_t how = H5S_SELECT_SET; selected && range.count > 0; how = H5S_SELECT_OR) {
        const uint64_t size = rg_select_first_box(space, how, recipe, range);
        selected = size > 0;
        range = (rg_run){range.first + size, range.count - size};
    }
    return selected;
}

bool rg_collective_write(const rg_collective *collective, rg_run range, const void *values) {
    const hsize_t count = range.count;
    RG_HANDLE in_file = H5Dget_space(collective->values);
    RG_HANDLE in_memory = H5Screate_simple(1, &count, NULL);
    return select_range(in_file, collective->recipe, range) &&
           H5Dwrite(collective->values, rg_hdf5_type_of(collective->recipe), in_memory, in_file,
                    collective->transfer, values ? values : "") >= 0;
}

bool rg_collective_close(rg_collective *collective) {
    return H5Pclose(collective->transfer) >= 0 && H5Dclose(collective->values) >= 0;
}
