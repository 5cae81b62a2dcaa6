#include <string.h>

#include "io/attributes.h"
#include "io/hdf5_calls.h"
#include "io/numbers.h"
#include "recipe/shape.h"

typedef struct {
    hid_t location;
    const char *name;
    hid_t values;
} target;

static bool put_names(hid_t values, const char *attribute, size_t count, const void *names) {
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, RANDGRID_NAME_BYTES) >= 0 && H5Tset_cset(type, H5T_CSET_UTF8) >= 0 &&
           rg_attribute_put(values, attribute, type, count, names);
}

static bool put(void *context, const char *attribute, randgrid_attribute_type type, size_t count,
                const void *data) {
    const target *self = context;
    const hid_t numeric[] = {[RANDGRID_ATTRIBUTE_UINT32] = H5T_STD_U32LE,
                             [RANDGRID_ATTRIBUTE_UINT64] = H5T_STD_U64LE,
                             [RANDGRID_ATTRIBUTE_INT64] = H5T_STD_I64LE,
                             [RANDGRID_ATTRIBUTE_FLOAT64] = H5T_IEEE_F64LE};
    switch (type) {
    case RANDGRID_ATTRIBUTE_TEXT:
        return rg_attribute_put_text(self->values, attribute, data, strlen(data));
    case RANDGRID_ATTRIBUTE_NAMES:
        return put_names(self->values, attribute, count, data);
    case RANDGRID_ATTRIBUTE_NUMBERS:
        return rg_numbers_write(self->location, self->name, self->values, attribute,
                                (randgrid_numbers){data, count});
    default:
        return rg_attribute_put(self->values, attribute, numeric[type], count, data);
    }
}

// HDF5's dimension-scale convention, which h5py follows, wants strings of variable length.
static bool put_axis_labels(hid_t values, const randgrid_recipe *recipe) {
    const int axes = rg_recipe_axes(recipe).count;
    const char *labels[RANDGRID_MOST_AXES];
    for (int axis = 0; axis < axes; axis++)
        labels[axis] = rg_axis_name(recipe, axis);
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, H5T_VARIABLE) >= 0 &&
           rg_attribute_put(values, "DIMENSION_LABELS", type, (hsize_t)axes, labels);
}

bool rg_attributes_create(hid_t location, const char *name, hid_t values,
                          const randgrid_recipe *recipe) {
    const uint32_t complete = 0;
    const rg_digest no_digest = {""};
    const uint64_t checksum = rg_recipe_checksum(recipe);
    return rg_each_attribute(recipe, put, &(target){location, name, values}) &&
           rg_attribute_put(values, "recipe_checksum", H5T_STD_U64LE, 0, &checksum) &&
           put_axis_labels(values, recipe) &&
           rg_attribute_put_text(values, "digest", no_digest.hex, RG_DIGEST_LENGTH) &&
           rg_attribute_put(values, "complete", H5T_STD_U32LE, 0, &complete);
}

bool rg_attributes_set_digest(hid_t values, const rg_digest *digest) {
    RG_HANDLE attribute = H5Aopen(values, "digest", H5P_DEFAULT);
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, sizeof digest->hex) >= 0 &&
           H5Awrite(attribute, type, digest->hex) >= 0;
}

bool rg_attributes_set_complete(hid_t values) {
    const uint32_t complete = 1;
    RG_HANDLE attribute = H5Aopen(values, "complete", H5P_DEFAULT);
    return H5Awrite(attribute, H5T_NATIVE_UINT32, &complete) >= 0;
}
