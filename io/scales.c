// This follows HDF5's Dimension Scale Specification, and netCDF-4's for a dimension that has no
// variable. H5DSattach_scale() would do, but it is in another library, and older ones store the
// padding of a struct that they have not cleared, so that equal runs give different files.
#include "io/scales.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/attribute_calls.h"

typedef struct __attribute__((packed)) {
    hobj_ref_t dataset;
    int32_t dimension;
} attachment;

static bool put_terminated(hid_t scale, const char *name, const char *text) {
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, strlen(text) + 1) >= 0 && rg_attribute_put(scale, name, type, 0, text);
}

static hid_t create_scale(hid_t location, const char *name, hsize_t length) {
    RG_HANDLE space = H5Screate_simple(1, &length, NULL);
    RG_HANDLE link = H5Pcreate(H5P_LINK_CREATE);
    RG_HANDLE creation = H5Pcreate(H5P_DATASET_CREATE);
    if (H5Pset_char_encoding(link, rg_character_set_of(name)) < 0 ||
        H5Pset_obj_track_times(creation, false) < 0)
        return H5I_INVALID_HID;
    return H5Dcreate2(location, name, H5T_IEEE_F32BE, space, link, creation, H5P_DEFAULT);
}

static bool mark_as_scale(hid_t scale, uint64_t length) {
    char label[96];
    snprintf(label, sizeof label, "This is a netCDF dimension but not a netCDF variable.%10" PRIu64,
             length);
    return put_terminated(scale, "CLASS", "DIMENSION_SCALE") &&
           put_terminated(scale, "NAME", label);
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
    if (done) {
        list[count] = added;
        done = H5Adelete(scale, "REFERENCE_LIST") >= 0 &&
               rg_attribute_put(scale, "REFERENCE_LIST", type, count + 1, list);
    }
    free(list);
    return done;
}

static bool attach(hid_t location, const char *name, uint64_t length, attachment added,
                   hobj_ref_t *reference) {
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
