// This file follows HDF5's Dimension Scale Specification, and netCDF-4's rule for a dimension that
// has no variable. It does not use H5DSattach_scale(), for two reasons. That function is in a
// separate library. Older versions of it also store the uninitialised padding of a struct, so that
// equal runs give different files.
#include "io/scales.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/hdf5_calls.h"
#include "recipe/encoding.h"

typedef struct __attribute__((packed)) {
    hobj_ref_t dataset;
    int32_t dimension;
} attachment;

static bool put_terminated(hid_t scale, const char *name, const char *text) {
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, strlen(text) + 1) >= 0 && rg_attribute_put(scale, name, type, 0, text);
}

// Under MPI-IO, HDF5 gives every dataset its space at once. So there the scale is empty and
// unlimited, and netCDF takes its length from the datasets that use it.
static hid_t create_scale(hid_t location, const char *name, hsize_t length) {
    const bool is_empty = rg_is_under_mpi_io(location);
    RG_HANDLE space = is_empty ? H5Screate_simple(1, &(hsize_t){0}, &(hsize_t){H5S_UNLIMITED})
                               : H5Screate_simple(1, &length, NULL);
    RG_HANDLE link = H5Pcreate(H5P_LINK_CREATE);
    RG_HANDLE creation = H5Pcreate(H5P_DATASET_CREATE);
    if (H5Pset_char_encoding(link, rg_character_set_of(name)) < 0 ||
        H5Pset_obj_track_times(creation, false) < 0 ||
        (is_empty && H5Pset_chunk(creation, 1, &(hsize_t){1}) < 0))
        return H5I_INVALID_HID;
    return H5Dcreate2(location, name, H5T_IEEE_F32BE, space, link, creation, H5P_DEFAULT);
}

typedef struct {
    char text[96];
} label;

static label label_of(uint64_t length) {
    label made;
    snprintf(made.text, sizeof made.text,
             "This is a netCDF dimension but not a netCDF variable.%10" PRIu64, length);
    return made;
}

static bool mark_as_scale(hid_t scale, uint64_t length) {
    return put_terminated(scale, "CLASS", "DIMENSION_SCALE") &&
           put_terminated(scale, "NAME", label_of(length).text);
}

static bool has_text(hid_t object, const char *name, const char *wanted) {
    label found = {""};
    RG_HANDLE attribute = H5Aopen(object, name, H5P_DEFAULT);
    RG_HANDLE space = H5Aget_space(attribute);
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Sget_simple_extent_npoints(space) == 1 && H5Tset_size(type, sizeof found.text) >= 0 &&
           H5Aread(attribute, type, found.text) >= 0 && strcmp(found.text, wanted) == 0;
}

static bool can_share(hid_t location, const char *name, uint64_t length) {
    RG_HANDLE scale = rg_open_own_dataset(location, name);
    RG_HANDLE space = H5Dget_space(scale);
    return H5Sget_simple_extent_ndims(space) == 1 && has_text(scale, "CLASS", "DIMENSION_SCALE") &&
           (H5Sget_simple_extent_npoints(space) == (hssize_t)length ||
            has_text(scale, "NAME", label_of(length).text));
}

static bool read_attachments(hid_t scale, hid_t type, attachment **list, hsize_t *count) {
    RG_HANDLE attribute = H5Aopen(scale, "REFERENCE_LIST", H5P_DEFAULT);
    RG_HANDLE space = H5Aget_space(attribute);
    const hssize_t found = H5Sget_simple_extent_npoints(space);
    *list = found >= 0 ? calloc((size_t)found + 1, sizeof **list) : NULL;
    *count = (hsize_t)found;
    return *list && H5Aread(attribute, type, *list) >= 0;
}

static bool add_attachment(hid_t scale, attachment added) {
    RG_HANDLE type = H5Tcreate(H5T_COMPOUND, sizeof added);
    if (H5Tinsert(type, "dataset", offsetof(attachment, dataset), H5T_STD_REF_OBJ) < 0 ||
        H5Tinsert(type, "dimension", offsetof(attachment, dimension), H5T_STD_I32LE) < 0)
        return false;
    if (H5Aexists(scale, "REFERENCE_LIST") <= 0)
        return rg_attribute_put(scale, "REFERENCE_LIST", type, 1, &added);
    attachment *list;
    hsize_t count;
    bool done = read_attachments(scale, type, &list, &count);
    if (done && count < RG_MAX_ATTACHMENTS) {
        list[count] = added;
        done = H5Adelete(scale, "REFERENCE_LIST") >= 0 &&
               rg_attribute_put(scale, "REFERENCE_LIST", type, count + 1, list);
    }
    free(list);
    return done;
}

static bool attach(hid_t location, const char *wanted, uint64_t length, attachment added,
                   hobj_ref_t *reference) {
    char name[sizeof(rg_link_name)] = "";
    snprintf(name, sizeof name, "%s", wanted);
    for (size_t end = strlen(name);
         H5Lexists(location, name, H5P_DEFAULT) > 0 && !can_share(location, name, length);
         name[end++] = '_')
        if (end == sizeof name - 1)
            return false;
    const bool exists = H5Lexists(location, name, H5P_DEFAULT) > 0;
    RG_HANDLE scale =
        exists ? H5Dopen2(location, name, H5P_DEFAULT) : create_scale(location, name, length);
    return scale >= 0 && (exists || mark_as_scale(scale, length)) && add_attachment(scale, added) &&
           H5Rcreate(reference, location, name, H5R_OBJECT, -1) >= 0;
}

bool rg_scales_attach(hid_t location, const char *name, const rg_axes *axes,
                      const char *const *axis_names) {
    hobj_ref_t own;
    hobj_ref_t scales[RANDGRID_MOST_AXES];
    hvl_t lists[RANDGRID_MOST_AXES];
    if (H5Rcreate(&own, location, name, H5R_OBJECT, -1) < 0)
        return false;
    for (int axis = 0; axis < axes->count; axis++) {
        lists[axis] = (hvl_t){1, &scales[axis]};
        if (!attach(location, axis_names[axis], axes->lengths[axis], (attachment){own, axis},
                    &scales[axis]))
            return false;
    }
    RG_HANDLE dataset = H5Dopen2(location, name, H5P_DEFAULT);
    RG_HANDLE type = H5Tvlen_create(H5T_STD_REF_OBJ);
    return rg_attribute_put(dataset, "DIMENSION_LIST", type, (hsize_t)axes->count, lists);
}
