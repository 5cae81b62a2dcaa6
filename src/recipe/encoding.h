// The canonical encoding of a resolved dataset, which serves equality, broadcast and its checksum.
//
// It is a record for each field, in the table's order, and then one for `count` if the dataset is
// flat. A record is the name, a zero byte, the value's length as a little-endian uint64, and the
// value's bytes. So a value may be of any length. A field is left out where it does not apply, and
// an optional one where it has its default. So adding a field changes no earlier recipe's encoding.
#pragma once

#include "recipe/recipe.h"

typedef void rg_byte_sink(void *context, const void *bytes, size_t length);
void rg_encode(const rg_dataset *dataset, rg_byte_sink *sink, void *context);

// Checks the bytes, and the recipe in them.
randgrid_status rg_decode(const char *bytes, size_t length, rg_dataset *dataset);

// The option of the first record in which two encodings differ, or NULL if they are the same.
const char *rg_dataset_difference(const rg_dataset *a, const rg_dataset *b);

// Whether the encoding, and so a file, holds this field.
bool rg_field_is_recorded(const rg_field *field, const randgrid_recipe *recipe);

// The first file format that can hold the recipe. Release 1 knows only format 1.
uint32_t rg_format_version_of(const randgrid_recipe *recipe);
