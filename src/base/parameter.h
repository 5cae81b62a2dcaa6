// A recipe field that only some generators or distributions take, as one of them sees it.
#pragma once

#include <randgrid/randgrid.h>

typedef struct {
    size_t offset;    // in randgrid_recipe
    const char *help; // NULL ends a list
    double usual;     // the default, or NAN if it must be given
    double example;   // another valid value, which the pinned digests use
    randgrid_numbers example_numbers;
} rg_parameter;

#define RG_PARAMETER(member, ...)                                                                  \
    { offsetof(randgrid_recipe, member), .help = __VA_ARGS__ }

enum { RG_MOST_PARAMETERS = 6 }; // with the end of the list

static inline uint32_t rg_draws_per_value(const randgrid_recipe *recipe) {
    return recipe->resolution == 53 ? 2 : 1;
}
