// The table of a recipe's fields, their defaults, and the descriptors that they stand for. Options,
// help, attributes, reports and the encoding are all made by walking the table.
#pragma once

#include <stdbool.h>

#include "distributions/distribution.h"
#include "generators/generator.h"
#include "recipe/numbers.h"

typedef enum {
    RG_FIELD_CHOICE, // uint32_t, the number of a choice
    RG_FIELD_U32,
    RG_FIELD_U64,
    RG_FIELD_REAL,
    RG_FIELD_STATE,
    RG_FIELD_TEXT,
    RG_FIELD_SHAPE,
    RG_FIELD_I64,
    RG_FIELD_NUMBERS,
    RG_FIELD_FLAG, // uint32_t, 0 or 1
} rg_field_kind;

// Which descriptors say whether a field applies, and what its default is.
typedef enum { RG_OF_EVERY_RECIPE, RG_OF_GENERATORS, RG_OF_DISTRIBUTIONS } rg_field_owner;

typedef struct {
    const char *name; // NULL past the last choice
    const char *alias, *help;
    const rg_parameter *parameters;
} rg_choice;
typedef rg_choice rg_choices(uint32_t number);

typedef struct {
    const char *name;      // in the struct, and as a keyword in Python
    const char *option;    // on the command line, without the dashes
    const char *attribute; // in a file and in JSON; NULL if other attributes imply the field
    rg_field_kind kind;
    size_t offset, bytes;
    uint32_t format_version; // the first file format that has the attribute
    rg_field_owner owner;
    bool is_optional;     // The field is recorded only if it differs from its default.
    bool is_of_layout;    // The field is nb, nt or np, which a shape or a count sets.
    bool zero_is_unset;   // 0 stands for "not given", so a user cannot type it
    double default_value; // A generator or a distribution may give another default.
    rg_choices *choices;
    const rg_numbers_form *form;
    const char *help; // If this is NULL, the generators or distributions have the help.
} rg_field;

enum { RG_SEQUENCE_VERSION = 2 }; // the newest, which is the default
enum { RG_FIELD_COUNT = 43, RG_FIELD_TEXT_BYTES = 704 };
extern const rg_field rg_fields[RG_FIELD_COUNT];

#define RG_EACH_FIELD(field)                                                                       \
    for (const rg_field *field = rg_fields; field < rg_fields + RG_FIELD_COUNT; field++)

// These return NULL if there is no such field.
const rg_field *rg_field_named(const char *name);
const rg_field *rg_field_of_attribute(const char *attribute);

// Returns the list of generators or of distributions, for a field that only some of them take.
rg_choices *rg_field_owners(const rg_field *field);

// Returns how one generator or distribution describes the field, or NULL if it does not take the
// field.
const rg_parameter *rg_field_parameter(const rg_field *field, rg_choice owner);

// Returns the form of an array in this recipe. That is `field->form`, except for a histogram's
// table.
const rg_numbers_form *rg_form_in(const rg_field *field, const randgrid_recipe *recipe);

bool rg_field_applies(const rg_field *field, const randgrid_recipe *recipe);

// Refuses a field that does not apply, with a message that says what it does apply to.
randgrid_status rg_field_refuse(const rg_field *field, const randgrid_recipe *recipe);

static inline void *rg_field_in(const rg_field *field, const randgrid_recipe *recipe) {
    return (char *)recipe + field->offset;
}

// Sets a field, or each of its words, to a number that it can hold. 0 empties a text or a shape,
// and NAN marks a field as missing.
void rg_field_set(const rg_field *field, randgrid_recipe *recipe, double number);

// Gives a field its default for the recipe's generator and distribution.
void rg_field_reset(const rg_field *field, randgrid_recipe *recipe);
bool rg_field_is_missing(const rg_field *field, const randgrid_recipe *recipe);
void rg_field_copy(const rg_field *field, randgrid_recipe *to, const randgrid_recipe *from);
bool rg_field_equal(const rg_field *field, const randgrid_recipe *a, const randgrid_recipe *b);

// Writes the field's value as it would be typed. Real numbers read back to the same bits. An array
// is described instead, unless it is a short list.
void rg_field_text(const rg_field *field, const randgrid_recipe *recipe,
                   char text[RG_FIELD_TEXT_BYTES]);
bool rg_field_text_is_exact(const rg_field *field, const randgrid_recipe *recipe);
void rg_real_text(double value, char text[RG_FIELD_TEXT_BYTES]);

// Returns how many numbers there are in all of the recipe's arrays together.
size_t rg_count_numbers(const randgrid_recipe *recipe);

// Some of a field's choices in words, as "a, b or c". Bit k of `which` selects choice k.
typedef struct {
    char text[400];
} rg_choice_list;
rg_choice_list rg_list_choices(rg_choices *choices, uint32_t which);

// Returns the types that can hold a kind of number, with bit k set for type k.
uint32_t rg_types_giving(rg_number_kind kind);

// Returns a recipe in which every other field has its default. The generator and the distribution
// need not be valid: that is checked when the recipe is resolved.
randgrid_recipe rg_recipe_default(uint32_t generator, uint32_t distribution);

// Refuses a recipe that is NULL, or that was zeroed and not set up by randgrid_recipe_init().
randgrid_status rg_recipe_check_initialised(const randgrid_recipe *recipe);

// Sets the distribution's parameters to their example values. Unless `all` is true, it sets only
// those that have no finite default.
void rg_recipe_take_examples(randgrid_recipe *recipe, bool all);

// The functions below are for resolved recipes.

static inline const rg_generator *rg_generator_of(const randgrid_recipe *recipe) {
    return rg_generators[recipe->generator];
}

static inline const rg_distribution *rg_distribution_of(const randgrid_recipe *recipe) {
    return rg_distributions[recipe->distribution];
}

static inline const rg_type *rg_type_of(const randgrid_recipe *recipe) {
    return &rg_types[recipe->type];
}

// Whether a standard deviation of 0 makes every value the same.
static inline bool rg_has_no_spread(const randgrid_recipe *recipe) {
    return recipe->distribution == RANDGRID_LOGNORMAL ? recipe->sigma == 0 : recipe->stddev == 0;
}

// Whether the type is wide enough for a value to be made of two draws.
static inline bool rg_can_take_pairs(const randgrid_recipe *recipe) {
    return recipe->type == RANDGRID_FLOAT64 || rg_type_of(recipe)->kind == RG_INTEGERS;
}

static inline rg_layout rg_layout_of(const randgrid_recipe *recipe) {
    return (rg_layout){recipe->nb, recipe->nt, recipe->np, rg_type_of(recipe)->bytes};
}

static inline const char *rg_ordering(const randgrid_recipe *recipe) {
    return recipe->nt == 1 ? "sequential" : "interleaved";
}
