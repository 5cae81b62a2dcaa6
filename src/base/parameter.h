// What generators and distributions know of a recipe. Each lists its parameters, which are the
// fields that apply only to some generators or distributions. A few shared questions about a recipe
// follow.
#pragma once

#include <randgrid/randgrid.h>

#include <stdbool.h>
#include <string.h>
#include <strings.h>

typedef struct {
    size_t offset;        // of the field, in randgrid_recipe
    const char *help;     // NULL here ends a list of parameters.
    double default_value; // NAN if the parameter must be given
    // A valid value other than the default, which the selftest and the tests use.
    double example;
    randgrid_numbers example_numbers;
} rg_parameter;

#define RG_PARAMETER(member, ...)                                                                  \
    { offsetof(randgrid_recipe, member), .help = __VA_ARGS__ }

enum { RG_MAX_PARAMETERS = 7 }; // This counts the entry that ends the list.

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
