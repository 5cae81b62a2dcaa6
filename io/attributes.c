#include "io/attributes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/strings.h"
#include "io/hdf5_calls.h"
#include "io/scales.h"
#include "recipe/encoding.h"
#include "recipe/numbers.h"
#include "recipe/recipe.h"
#include "recipe/resolve.h"
#include "recipe/shape.h"
#include "recipe/streams.h"
#include "recipe/study.h"

static rg_link_name name_beside(hid_t location, const char *name, const char *ending) {
    rg_link_name wanted;
    snprintf(wanted.text, sizeof wanted.text, "%.400s_%s", name, ending);
    return rg_free_link_name(location, wanted.text);
}

// A study's variable keeps a long array in its group of records, so that readers do not take the
// array for another variable.
static rg_link_name name_of_array(hid_t location, const char *name, const char *attribute) {
    rg_link_name group;
    snprintf(group.text, sizeof group.text, RG_STUDY_GROUP "/%.400s", name);
    if (H5Lexists(location, RG_STUDY_GROUP, H5P_DEFAULT) <= 0 ||
        H5Lexists(location, group.text, H5P_DEFAULT) <= 0)
        return name_beside(location, name, attribute);
    rg_link_name within;
    snprintf(within.text, sizeof within.text, "%.450s/%s", group.text, attribute);
    return rg_free_link_name(location, within.text);
}

rg_numbers_names rg_numbers_names_of(hid_t location, const char *name,
                                     const randgrid_recipe *recipe) {
    rg_numbers_names names = {0};
    RG_EACH_FIELD (field)
        if (field->kind == RG_FIELD_NUMBERS &&
            ((const randgrid_numbers *)rg_field_in(field, recipe))->count > RG_MAX_IN_ATTRIBUTE) {
            const rg_link_name array = name_of_array(location, name, field->name);
            names.of[names.count++] = array;
            names.of[names.count++] = name_beside(location, array.text, "index");
        }
    return names;
}

bool rg_numbers_write(hid_t location, const char *name, hid_t values, const char *attribute,
                      randgrid_numbers numbers) {
    if (numbers.count <= RG_MAX_IN_ATTRIBUTE)
        return rg_attribute_put(values, attribute, H5T_IEEE_F64LE, numbers.count, numbers.values);
    const rg_link_name array_name = name_of_array(location, name, attribute);
    const rg_link_name scale_name = name_beside(location, array_name.text, "index");
    const char *own = array_name.text;
    RG_HANDLE array =
        rg_array_create(location, own, H5T_IEEE_F64LE, 1, &numbers.count, H5D_ALLOC_TIME_EARLY);
    // The result is ignored, since the ranks must go on making the same calls even if this fails on
    // one. A failure shows when the recipe is read back.
    (void)H5Dwrite(array, H5T_IEEE_F64LE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.values);
    return array >= 0 &&
           rg_scales_attach(location, own, &(rg_axes){1, {numbers.count}},
                            (const char *[]){scale_name.text}) &&
           rg_attribute_put_text(values, attribute, own, strlen(own));
}

// Opens the dataset that a string attribute names. That is a path from the values' own group.
static hid_t open_named(hid_t values, hid_t attribute, hid_t type) {
    char path[4096] = "";
    rg_link_name name = {""};
    if (H5Tis_variable_str(type) != 0 || H5Tget_size(type) >= sizeof name.text ||
        H5Aget_storage_size(attribute) != H5Tget_size(type) ||
        H5Aread(attribute, type, name.text) < 0 || name.text[0] == '/' ||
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

typedef struct {
    hid_t location;
    const char *name;
    hid_t values;
} target;

bool rg_attribute_put_names(hid_t object, const char *attribute, size_t count, const void *names) {
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, RANDGRID_NAME_BYTES) >= 0 && H5Tset_cset(type, H5T_CSET_UTF8) >= 0 &&
           rg_attribute_put(object, attribute, type, count, names);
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
        return rg_attribute_put_names(self->values, attribute, count, data);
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

bool rg_attribute_set_digest(hid_t object, const char *name, const rg_digest *digest) {
    RG_HANDLE attribute = H5Aopen(object, name, H5P_DEFAULT);
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, sizeof digest->hex) >= 0 &&
           H5Awrite(attribute, type, digest->hex) >= 0;
}

bool rg_attributes_set_digest(hid_t values, const rg_digest *digest) {
    return rg_attribute_set_digest(values, "digest", digest);
}

bool rg_attributes_set_complete(hid_t values) {
    const uint32_t complete = 1;
    RG_HANDLE attribute = H5Aopen(values, "complete", H5P_DEFAULT);
    return H5Awrite(attribute, H5T_NATIVE_UINT32, &complete) >= 0;
}

enum { TEXT_BYTES = 256 };

static randgrid_status mistyped(const char *name) {
    return RG_FAILURE("the attribute %s has the wrong type or size", name);
}

static randgrid_status absurd(const char *name) {
    return RG_FAILURE("the attribute %s has an impossible value", name);
}

// Reads an attribute of `count` elements. If `is_signed` is not NULL, it is set to whether the
// stored integers are signed. Those are then read as int64, since HDF5 would turn negative ones
// into 0.
static randgrid_status get(hid_t object, const char *name, hid_t memory_type, hssize_t count,
                           void *data, bool *is_signed) {
    RG_HANDLE attribute = H5Aopen(object, name, H5P_DEFAULT);
    if (attribute < 0)
        return RG_FAILURE("the attribute %s is missing", name);
    RG_HANDLE type = H5Aget_type(attribute);
    RG_HANDLE space = H5Aget_space(attribute);
    if (H5Tget_class(type) != H5Tget_class(memory_type) || H5Tis_variable_str(type) != 0 ||
        H5Tget_size(type) > H5Tget_size(memory_type) ||
        H5Sget_simple_extent_npoints(space) != count)
        return mistyped(name);
    if (is_signed)
        *is_signed = H5Tget_sign(type) != H5T_SGN_NONE;
    // HDF5 will not convert between ASCII and UTF-8.
    if (H5Tget_class(type) == H5T_STRING)
        H5Tset_cset(memory_type, H5Tget_cset(type));
    const hid_t read_as = is_signed && *is_signed ? H5T_NATIVE_INT64 : memory_type;
    return H5Aread(attribute, read_as, data) < 0 ? mistyped(name) : RANDGRID_OK;
}

static randgrid_status get_numbers(hid_t object, const char *name, uint64_t most, hssize_t count,
                                   uint64_t *numbers) {
    bool is_signed = false;
    RG_TRY(get(object, name, H5T_NATIVE_UINT64, count, numbers, &is_signed));
    for (hssize_t k = 0; k < count; k++)
        if (numbers[k] > most || (is_signed && numbers[k] > INT64_MAX))
            return absurd(name);
    return RANDGRID_OK;
}

static randgrid_status get_words(hid_t object, const char *name, hssize_t count, uint32_t *words) {
    uint64_t numbers[6] = {0};
    RG_TRY(get_numbers(object, name, UINT32_MAX, count, numbers));
    for (hssize_t k = 0; k < count; k++)
        words[k] = (uint32_t)numbers[k];
    return RANDGRID_OK;
}

static randgrid_status get_text(hid_t object, const char *name, char text[TEXT_BYTES]) {
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, TEXT_BYTES);
    RG_TRY(get(object, name, type, 1, text, NULL));
    text[TEXT_BYTES - 1] = '\0';
    return RANDGRID_OK;
}

static randgrid_status get_choice(hid_t values, const rg_field *field, uint32_t *choice) {
    char text[TEXT_BYTES];
    RG_TRY(get_text(values, field->attribute, text));
    for (*choice = 0; field->choices(*choice).name; ++*choice)
        if (strcmp(text, field->choices(*choice).name) == 0)
            return RANDGRID_OK;
    return RG_FAILURE("the attribute %s has a value that it does not know", field->attribute);
}

static randgrid_status take_name(const char *attribute, const char *text,
                                 char name[RANDGRID_NAME_BYTES]) {
    return rg_take_name(attribute, text, name) == RANDGRID_OK ? RANDGRID_OK : absurd(attribute);
}

static randgrid_status get_name(hid_t values, const char *attribute, char *name) {
    char text[TEXT_BYTES];
    RG_TRY(get_text(values, attribute, text));
    return take_name(attribute, text, name);
}

// Returns the number of elements in an attribute, or a negative number if there is no such
// attribute.
static hssize_t length_of(hid_t values, const char *name) {
    RG_HANDLE attribute = H5Aopen(values, name, H5P_DEFAULT);
    RG_HANDLE space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space);
}

static randgrid_status get_shape(hid_t values, randgrid_axis *shape) {
    const hssize_t axes = length_of(values, "shape");
    uint64_t lengths[RANDGRID_MOST_AXES];
    char names[RANDGRID_MOST_AXES][TEXT_BYTES];
    if (axes < 1 || axes > RANDGRID_MOST_AXES)
        return mistyped("shape");
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, TEXT_BYTES);
    RG_TRY(get_numbers(values, "shape", RG_MAX_VALUES, axes, lengths));
    RG_TRY(get(values, "axis_names", type, axes, names, NULL));
    for (int axis = 0; axis < axes; axis++) {
        shape[axis].length = lengths[axis];
        RG_TRY(take_name("axis_names", names[axis], shape[axis].name));
    }
    return RANDGRID_OK;
}

static randgrid_status get_field(hid_t values, const rg_field *field, randgrid_recipe *recipe) {
    void *value = rg_field_in(field, recipe);
    switch (field->kind) {
    case RG_FIELD_CHOICE:
        return get_choice(values, field, value);
    case RG_FIELD_FLAG:
    case RG_FIELD_U32:
        return get_words(values, field->attribute, 1, value);
    case RG_FIELD_U64:
        return get_numbers(values, field->attribute, UINT64_MAX, 1, value);
    case RG_FIELD_REAL:
        return get(values, field->attribute, H5T_NATIVE_DOUBLE, 1, value, NULL);
    case RG_FIELD_STATE:
        return get_words(values, field->attribute, 6, value);
    case RG_FIELD_TEXT:
        return get_name(values, field->attribute, value);
    case RG_FIELD_SHAPE:
        return get_shape(values, value);
    case RG_FIELD_I64:
        return get(values, field->attribute, H5T_NATIVE_INT64, 1, value, NULL);
    case RG_FIELD_NUMBERS:
        return rg_numbers_read(values, field->attribute, rg_max_numbers(rg_form_in(field, recipe)),
                               value);
    }
    return mistyped(field->attribute);
}

static randgrid_status get_version(hid_t values, const char *name, uint32_t newest,
                                   uint32_t *version) {
    RG_TRY(get_words(values, name, 1, version));
    if (*version > newest)
        return RG_FAILURE("its %s is %u, and the newest known is %u: use a newer randgrid", name,
                          *version, newest);
    return *version == 0 ? absurd(name) : RANDGRID_OK;
}

// Whether the file has an attribute for the field. The format is checked because, in a file of an
// older format, an attribute with the name of a later field can only be the user's own.
static bool is_stored(hid_t values, uint32_t format_version, const rg_field *field,
                      const randgrid_recipe *defaults) {
    return rg_field_is_recorded(field, defaults) ||
           (field->attribute && rg_field_applies(field, defaults) &&
            field->format_version <= format_version && H5Aexists(values, field->attribute) != 0);
}

static randgrid_status get_recipe(hid_t values, uint32_t format_version,
                                  randgrid_recipe *resolved) {
    randgrid_recipe recipe = {0};
    RG_TRY(get_version(values, "sequence_version", RG_SEQUENCE_VERSION, &recipe.sequence_version));
    RG_TRY(get_field(values, rg_field_named("generator"), &recipe));
    RG_TRY(get_field(values, rg_field_named("distribution"), &recipe));
    recipe = rg_recipe_default(recipe.generator, recipe.distribution);
    RG_EACH_FIELD (field)
        if (is_stored(values, format_version, field, &recipe))
            RG_TRY(get_field(values, field, &recipe));
    const randgrid_status status = rg_recipe_resolve_stored(&recipe);
    if (status == RANDGRID_OUT_OF_MEMORY)
        return status;
    if (status != RANDGRID_OK)
        return RG_FAILURE("its attributes are not a valid recipe (%s)", rg_error_message());
    *resolved = recipe;
    return RANDGRID_OK;
}

randgrid_status rg_attributes_read(hid_t values, rg_description *about) {
    uint64_t complete = 0;
    char ordering[TEXT_BYTES];
    char digest[TEXT_BYTES];
    RG_TRY(get_version(values, "format_version", RG_FORMAT_VERSION, &about->format_version));
    RG_TRY(get_recipe(values, about->format_version, &about->recipe));
    RG_TRY(get_text(values, "ordering", ordering));
    if (strcmp(ordering, rg_ordering(&about->recipe)) != 0)
        return absurd("ordering");
    RG_TRY(get_numbers(values, "complete", 1, 1, &complete));
    RG_TRY(get_text(values, "digest", digest));
    about->complete = complete;
    if (!complete)
        return RANDGRID_OK;
    if (strspn(digest, "0123456789abcdef") != RG_DIGEST_LENGTH || digest[RG_DIGEST_LENGTH])
        return absurd("digest");
    memcpy(about->digest.hex, digest, sizeof about->digest.hex);
    return RANDGRID_OK;
}

static randgrid_status contradicts(const char *name) {
    return RG_FAILURE("its attributes are damaged: the recipe in them does not agree with %s",
                      name);
}

static randgrid_status check_text(hid_t values, const char *name, const char *wanted) {
    char text[TEXT_BYTES];
    RG_TRY(get_text(values, name, text));
    return strcmp(text, wanted) == 0 ? RANDGRID_OK : contradicts(name);
}

static randgrid_status check_numbers(hid_t values, const char *name, size_t count,
                                     const uint64_t *wanted) {
    uint64_t found[RG_MAX_INDEX_LENGTH];
    const bool agrees =
        get_numbers(values, name, UINT64_MAX, (hssize_t)count, found) == RANDGRID_OK &&
        memcmp(found, wanted, count * sizeof *found) == 0;
    return agrees ? RANDGRID_OK : contradicts(name);
}

randgrid_status rg_attributes_cross_check(hid_t values, rg_description *about) {
    const randgrid_recipe *recipe = &about->recipe;
    const rg_generator *generator = rg_generator_of(recipe);
    const uint64_t checksum = rg_recipe_checksum(&about->recipe);
    if (about->format_version == 1 && recipe->sequence_version > 1)
        return contradicts("format_version");
    about->has_recipe_checksum =
        about->format_version > 1 || H5Aexists(values, "recipe_checksum") != 0;
    if (about->has_recipe_checksum)
        RG_TRY(check_numbers(values, "recipe_checksum", 1, &checksum));
    if (rg_has_working_seed(recipe))
        RG_TRY(check_numbers(values, "working_seed", 1, &(uint64_t){rg_working_seed(recipe)}));
    rg_index indexes[RG_MAX_INDEXES];
    const size_t count = generator->indexes ? generator->indexes(recipe, indexes) : 0;
    for (const rg_index *index = indexes; index < indexes + count; index++)
        RG_TRY(check_numbers(values, index->name, index->count, index->numbers));
    RG_TRY(check_text(values, "storage_index", RG_STORAGE_FORMULA));
    return check_text(values, "draw_index", generator->draw_formula(recipe));
}
