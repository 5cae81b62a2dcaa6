// How generators and distributions see a recipe: the fields that only some of them take, and the
// questions that they ask of it.
#pragma once

#include <randgrid/randgrid.h>

#include <stdbool.h>
#include <string.h>
#include <strings.h>

typedef struct {
    size_t offset;        // in randgrid_recipe
    const char *help;     // NULL ends a list
    double default_value; // the default, or NAN if it must be given
    double example;       // another valid value, which the pinned digests use
    randgrid_numbers example_numbers;
} rg_parameter;

#define RG_PARAMETER(member, ...)                                                                  \
    { offsetof(randgrid_recipe, member), .help = __VA_ARGS__ }

enum { RG_MAX_PARAMETERS = 6 }; // with the end of the list

static inline uint32_t rg_draws_per_value(const randgrid_recipe *recipe) {
    return recipe->resolution == 53 ? 2 : 1;
}

// A base state of six zeros is not a valid one, so it stands for "not given".
static inline bool rg_has_state(const randgrid_recipe *recipe) {
    const uint32_t zeros[6] = {0};
    return memcmp(recipe->state, zeros, sizeof zeros) != 0;
}

// Whether an axis has this name in any letter case, or its plural.
static inline bool rg_axis_is_named(const randgrid_axis *axis, const char *name) {
    const size_t length = strlen(name);
    return strncasecmp(axis->name, name, length) == 0 &&
           (!axis->name[length] || strcasecmp(axis->name + length, "s") == 0);
}
