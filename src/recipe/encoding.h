// The canonical encoding of a resolved recipe. It is what recipes are compared by, what is sent
// between ranks, and what a file's recipe_checksum is computed from.
//
// The encoding has a record for each field of formats 1 and 2, in the order of the field table, and
// then one for each later field. A record is the attribute's name, a zero byte, the value's length
// as a little-endian uint64, and the value's bytes. A field is left out where it does not apply,
// and an optional field where it has its default. So a new field changes no older recipe's
// encoding.
#pragma once

#include <randgrid/bindings.h>

#include "recipe/recipe.h"

typedef void rg_byte_sink(void *context, const void *bytes, size_t length);
void rg_encode(const randgrid_recipe *recipe, rg_byte_sink *sink, void *context);

// Reads a recipe from its encoding, and checks both.
randgrid_status rg_decode(const char *bytes, size_t length, randgrid_recipe *recipe);

// The options in which two recipes differ. There are none if, and only if, their encodings are the
// same.
typedef struct {
    size_t count;
    char options[24 * RG_FIELD_COUNT]; // "--seed, --stream"
} rg_differences;
rg_differences rg_recipe_differences(const randgrid_recipe *a, const randgrid_recipe *b);

// Whether the encoding, and so a file, holds this field.
bool rg_field_is_recorded(const rg_field *field, const randgrid_recipe *recipe);

// Lists the attributes that record a recipe, without depending on HDF5. The writer must add the
// recipe's checksum, the axes' labels, the digest and `complete`.

enum { RG_FORMAT_VERSION = 3 }; // the newest, in which every new dataset is written
#define RG_STORAGE_FORMULA "i = t + nt*n + nt*np*b"

// An attribute cannot be larger than 64 KiB. An array with more numbers than this goes in a dataset
// of its own, and the attribute holds that dataset's name.
enum { RG_MAX_IN_ATTRIBUTE = 4096 };

// A dimension scale lists the datasets that use it in one attribute, which is written anew for
// each. Later datasets than this many only point to the scale, which is all that readers need.
enum { RG_MAX_ATTACHMENTS = 256 };

// Receives one attribute, which is a scalar if `count` is 0. If it returns false,
// rg_each_attribute() stops and returns false too.
typedef bool rg_take_attribute(void *context, const char *name, randgrid_attribute_type type,
                               size_t count, const void *data);
bool rg_each_attribute(const randgrid_recipe *recipe, rg_take_attribute *take, void *context);
