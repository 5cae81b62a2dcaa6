#include "io/dataset.h"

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

// Filling would write every byte twice, and times would make equal runs differ.
static hid_t create_array(hid_t location, const char *name, hid_t type, int axes,
                          const uint64_t *lengths, H5D_alloc_time_t allocation) {
    hsize_t extent[H5S_MAX_RANK];
    for (int axis = 0; axis < axes; axis++)
        extent[axis] = lengths[axis];
    RG_HANDLE space = H5Screate_simple(axes, extent, NULL);
    RG_HANDLE creation = H5Pcreate(H5P_DATASET_CREATE);
    if (H5Pset_layout(creation, H5D_CONTIGUOUS) < 0 ||
        H5Pset_alloc_time(creation, allocation) < 0 ||
        H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER) < 0 ||
        H5Pset_obj_track_times(creation, false) < 0)
        return H5I_INVALID_HID;
    return H5Dcreate2(location, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
}

hid_t rg_array_create(hid_t location, const char *name, hid_t type, int axes,
                      const uint64_t *lengths) {
    return create_array(location, name, type, axes, lengths, H5D_ALLOC_TIME_EARLY);
}

bool rg_array_is(hid_t array, hid_t type, int axes, const uint64_t *lengths) {
    RG_HANDLE found_type = H5Dget_type(array);
    RG_HANDLE space = H5Dget_space(array);
    hsize_t found[H5S_MAX_RANK];
    bool fits =
        H5Tequal(found_type, type) > 0 && H5Sget_simple_extent_dims(space, found, NULL) == axes;
    for (int axis = 0; fits && axis < axes; axis++)
        fits = found[axis] == lengths[axis];
    return fits;
}

hid_t rg_dataset_create(hid_t location, const char *name, const randgrid_recipe *recipe,
                        H5D_alloc_time_t allocation) {
    const rg_axes axes = rg_recipe_axes(recipe);
    const hid_t values =
        create_array(location, name, rg_hdf5_type_of(recipe), axes.count, axes.lengths, allocation);
    if (values < 0 || rg_attributes_create(location, name, values, recipe))
        return values;
    rg_hdf5_release(&values);
    return H5I_INVALID_HID;
}

bool rg_dataset_name_axes(hid_t location, const char *name, const randgrid_recipe *recipe) {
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

randgrid_status rg_dataset_describe(hid_t values, const char *name, rg_description *about) {
    RG_TRY(rg_attributes_read(values, about));
    const rg_axes axes = rg_recipe_axes(&about->recipe);
    if (!rg_array_is(values, rg_hdf5_type_of(&about->recipe), axes.count, axes.lengths))
        return RG_FAILURE("%s does not have the type and shape that the recipe gives", name);
    return rg_attributes_cross_check(values, about);
}
