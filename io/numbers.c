#include "io/numbers.h"

#include <stdlib.h>
#include <string.h>

#include "io/hdf5_calls.h"
#include "io/scales.h"
#include "recipe/attributes.h"
#include "recipe/fields.h"
#include "recipe/numbers.h"

static rg_link_name name_beside(hid_t location, const char *name, const char *ending) {
    rg_link_name wanted;
    snprintf(wanted.text, sizeof wanted.text, "%.400s_%s", name, ending);
    return rg_free_link_name(location, wanted.text);
}

static rg_numbers_names names_for(hid_t location, const char *name, const char *attribute) {
    const rg_link_name array = name_beside(location, name, attribute);
    return (rg_numbers_names){array, name_beside(location, array.text, "index")};
}

rg_numbers_names rg_numbers_names_of(hid_t location, const char *name,
                                     const randgrid_recipe *recipe) {
    RG_EACH_FIELD (field)
        if (field->kind == RG_FIELD_NUMBERS &&
            ((const randgrid_numbers *)rg_field_in(field, recipe))->count > RG_MAX_IN_ATTRIBUTE)
            return names_for(location, name, field->name);
    return (rg_numbers_names){0};
}

bool rg_numbers_write(hid_t location, const char *name, hid_t values, const char *attribute,
                      randgrid_numbers numbers) {
    if (numbers.count <= RG_MAX_IN_ATTRIBUTE)
        return rg_attribute_put(values, attribute, H5T_IEEE_F64LE, numbers.count, numbers.values);
    const rg_numbers_names names = names_for(location, name, attribute);
    const char *own = names.array.text;
    RG_HANDLE array =
        rg_array_create(location, own, H5T_IEEE_F64LE, 1, &numbers.count, H5D_ALLOC_TIME_EARLY);
    // The result is ignored, since the ranks must go on making the same calls even if this fails on
    // one. A failure shows when the recipe is read back.
    (void)H5Dwrite(array, H5T_IEEE_F64LE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.values);
    return array >= 0 &&
           rg_scales_attach(location, own, &(rg_axes){1, {numbers.count}},
                            (const char *[]){names.scale.text}) &&
           rg_attribute_put_text(values, attribute, own, strlen(own));
}

// Opens the dataset that a string attribute names. It must be in the same group as the values.
static hid_t open_named(hid_t values, hid_t attribute, hid_t type) {
    char path[4096] = "";
    rg_link_name name = {""};
    if (H5Tis_variable_str(type) != 0 || H5Tget_size(type) >= sizeof name.text ||
        H5Aget_storage_size(attribute) != H5Tget_size(type) ||
        H5Aread(attribute, type, name.text) < 0 || strchr(name.text, '/') ||
        H5Iget_name(values, path, sizeof path - sizeof name.text) <= 0 || !strrchr(path, '/'))
        return H5I_INVALID_HID;
    memcpy(strrchr(path, '/') + 1, name.text, sizeof name.text);
    return rg_open_own_dataset(values, path);
}

randgrid_status rg_numbers_read(hid_t values, const char *attribute, size_t most,
                                randgrid_numbers *numbers) {
    RG_HANDLE held = H5Aopen(values, attribute, H5P_DEFAULT);
    if (held < 0)
        return RG_FAILURE("the attribute %s is missing", attribute);
    RG_HANDLE type = H5Aget_type(held);
    const bool is_beside = H5Tget_class(type) == H5T_STRING;
    RG_HANDLE array = is_beside ? open_named(values, held, type) : H5I_INVALID_HID;
    if (is_beside && array < 0)
        return RG_FAILURE("the dataset that its attribute %s names is not beside it", attribute);
    RG_HANDLE space = is_beside ? H5Dget_space(array) : H5Aget_space(held);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    if (count < 1 || (size_t)count > most)
        return RG_FAILURE("the attribute %s has the wrong type or size", attribute);
    double *read = malloc((size_t)count * sizeof *read);
    if (!read)
        return RG_NO_MEMORY();
    if ((is_beside ? H5Dread(array, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, read)
                   : H5Aread(held, H5T_NATIVE_DOUBLE, read)) >= 0)
        return rg_keep_numbers(read, (size_t)count, numbers);
    free(read);
    return RG_FAILURE("the numbers of its %s cannot be read", attribute);
}
