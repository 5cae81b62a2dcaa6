// The recipe's fields as a table, which options, attributes and reports are all made from.
#pragma once

#include <stdbool.h>

#include <randgrid/randgrid.h>

typedef enum {
    RG_FIELD_CHOICE, // uint32_t, an index into `choices`
    RG_FIELD_U32,
    RG_FIELD_U64,
    RG_FIELD_REAL,
    RG_FIELD_STATE,
} rg_field_kind;

typedef struct {
    const char *name;   // in the struct, the file and JSON
    const char *option; // on the command line, without the dashes
    rg_field_kind kind;
    size_t offset;
    uint32_t generators, distributions; // bit sets of those it applies to; 0 for all
    const char *const *choices;         // ends with NULL
    const char *help;
} rg_field;

enum { RG_FIELD_COUNT = 19, RG_FIELD_TEXT_BYTES = 80 };
extern const rg_field rg_fields[RG_FIELD_COUNT];

const rg_field *rg_field_named(const char *name);
bool rg_field_applies(const rg_field *field, const randgrid_recipe *recipe);

// Fails, saying what the field does apply to.
randgrid_status rg_field_refuse(const rg_field *field, const randgrid_recipe *recipe);

static inline void *rg_field_in(const rg_field *field, const randgrid_recipe *recipe) {
    return (char *)recipe + field->offset;
}

size_t rg_field_bytes(const rg_field *field);
void rg_field_copy(const rg_field *field, randgrid_recipe *to, const randgrid_recipe *from);
bool rg_field_equal(const rg_field *field, const randgrid_recipe *a, const randgrid_recipe *b);

// The value as it would be typed. Real numbers read back to the same bits.
void rg_field_text(const rg_field *field, const randgrid_recipe *recipe,
                   char text[RG_FIELD_TEXT_BYTES]);
void rg_real_text(double value, char text[RG_FIELD_TEXT_BYTES]);

// The choices in the bit set `which` (0 for all), as "a, b or c".
void rg_list_choices(const char *const *choices, uint32_t which, char *text, size_t capacity);
