// The canonical encoding of a resolved recipe. It is what recipes are compared by, what is sent
// between ranks, and what a file's recipe_checksum is computed from.
//
// The encoding has a record for each field of formats 1 and 2, in the order of the field table, and
// then one for each later field. A record is the attribute's name, a zero byte, the value's length
// as a little-endian uint64, and the value's bytes. A field is left out where it does not apply,
// and an optional field where it has its default. So a new field changes no older recipe's
// encoding.
#pragma once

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
