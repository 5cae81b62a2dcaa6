#include <string.h>

#include "io/attribute_calls.h"
#include "io/attributes.h"
#include "io/numbers.h"
#include "recipe/encoding.h"
#include "recipe/shape.h"
#include "recipe/streams.h"

static bool put_text(hid_t object, const char *name, const char *text) {
    return rg_attribute_put_text(object, name, text, strlen(text));
}

static bool put_shape(hid_t values, const randgrid_recipe *recipe) {
    const rg_axes axes = rg_recipe_axes(recipe);
    char names[RANDGRID_MOST_AXES][RANDGRID_NAME_BYTES];
    for (int axis = 0; axis < axes.count; axis++)
        memcpy(names[axis], recipe->shape[axis].name, sizeof *names);
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, sizeof *names) >= 0 && H5Tset_cset(type, H5T_CSET_UTF8) >= 0 &&
           rg_attribute_put(values, "shape", H5T_STD_U64LE, (hsize_t)axes.count, axes.lengths) &&
           rg_attribute_put(values, "axis_names", type, (hsize_t)axes.count, names);
}

static bool put_field(hid_t location, const char *name, hid_t values, const rg_field *field,
                      const randgrid_recipe *recipe) {
    const void *value = rg_field_in(field, recipe);
    switch (field->kind) {
    case RG_FIELD_CHOICE:
        return put_text(values, field->name, field->choices(*(const uint32_t *)value).name);
    case RG_FIELD_FLAG:
    case RG_FIELD_U32:
        return rg_attribute_put(values, field->name, H5T_STD_U32LE, 0, value);
    case RG_FIELD_U64:
        return rg_attribute_put(values, field->name, H5T_STD_U64LE, 0, value);
    case RG_FIELD_REAL:
        return rg_attribute_put(values, field->name, H5T_IEEE_F64LE, 0, value);
    case RG_FIELD_STATE:
        return rg_attribute_put(values, field->name, H5T_STD_U32LE, 6, value);
    case RG_FIELD_TEXT:
        return put_text(values, field->name, value);
    case RG_FIELD_SHAPE:
        return put_shape(values, recipe);
    case RG_FIELD_I64:
        return rg_attribute_put(values, field->name, H5T_STD_I64LE, 0, value);
    case RG_FIELD_NUMBERS:
        return rg_numbers_write(location, name, values, field->name,
                                *(const randgrid_numbers *)value);
    }
    return false;
}

static bool put_indexes(hid_t values, const randgrid_recipe *recipe) {
    const rg_generator *generator = rg_generator_of(recipe);
    rg_index indexes[RG_MOST_INDEXES];
    const size_t count = generator->indexes ? generator->indexes(recipe, indexes) : 0;
    for (const rg_index *index = indexes; index < indexes + count; index++)
        if (!rg_attribute_put_as(values, index->name,
                                 index->bytes_each == 4 ? H5T_STD_U32LE : H5T_STD_U64LE,
                                 H5T_NATIVE_UINT64, index->count, index->numbers))
            return false;
    return true;
}

// HDF5's dimension-scale convention, which h5py follows, wants strings of variable length.
static bool put_axis_labels(hid_t values, const rg_dataset *dataset) {
    const int axes = rg_dataset_axes(dataset).count;
    const char *labels[RANDGRID_MOST_AXES];
    for (int axis = 0; axis < axes; axis++)
        labels[axis] = rg_axis_name(dataset, axis);
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, H5T_VARIABLE) >= 0 &&
           rg_attribute_put(values, "DIMENSION_LABELS", type, (hsize_t)axes, labels);
}

bool rg_attributes_create(hid_t location, const char *name, hid_t values,
                          const rg_dataset *dataset) {
    const randgrid_recipe *recipe = &dataset->recipe;
    const uint32_t format_version = rg_format_version_of(recipe);
    const uint32_t complete = 0;
    const rg_digest no_digest = {""};
    const uint64_t checksum = rg_recipe_checksum(dataset);
    const uint64_t working_seed = rg_working_seed(recipe);
    RG_EACH_FIELD (field)
        if (rg_field_is_recorded(field, recipe) &&
            !put_field(location, name, values, field, recipe))
            return false;
    return (!dataset->flat || rg_attribute_put(values, "count", H5T_STD_U64LE, 0, &recipe->np)) &&
           rg_attribute_put(values, "recipe_checksum", H5T_STD_U64LE, 0, &checksum) &&
           (!rg_has_working_seed(recipe) ||
            rg_attribute_put(values, "working_seed", H5T_STD_U64LE, 0, &working_seed)) &&
           put_indexes(values, recipe) && put_text(values, "ordering", rg_ordering(recipe)) &&
           put_text(values, "storage_index", RG_STORAGE_FORMULA) &&
           put_text(values, "draw_index", rg_generator_of(recipe)->draw_formula(recipe)) &&
           put_axis_labels(values, dataset) &&
           rg_attribute_put(values, "format_version", H5T_STD_U32LE, 0, &format_version) &&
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
