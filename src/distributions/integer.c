// Uniform whole numbers from --min to --max. Their range is limited so that each number's
// probability is within a relative 2^-16 of equal.
#include <math.h>

#include "distributions/distribution.h"

static uint64_t span_of(const randgrid_recipe *recipe) {
    return (uint64_t)recipe->max - (uint64_t)recipe->min;
}

static bool needs_pairs(const randgrid_recipe *recipe) { return span_of(recipe) >> (32 - 16); }

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const uint64_t span = span_of(recipe);
    if (recipe->max < recipe->min)
        return RG_BAD_RECIPE("--max must be at least --min");
    if (span >> (recipe->resolution - 16))
        return RG_BAD_RECIPE("--min and --max may span at most 2^%u values at --resolution %u, or "
                             "some would be likelier than others",
                             recipe->resolution - 16, recipe->resolution);
    if (recipe->type == RANDGRID_INT32 && (recipe->min < INT32_MIN || recipe->max > INT32_MAX))
        return RG_BAD_RECIPE("--min and --max do not fit in --type int32");
    mapping->transform.kind = RG_INTEGER_KIND;
    mapping->transform.scaling.scale = (double)(span + 1);
    mapping->table.least = recipe->min;
    return RANDGRID_OK;
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    const double count = transform->scaling.scale;
    const double square = count * count;
    return (rg_theory){.mean = (double)recipe->min + (count - 1) / 2,
                       .stddev = sqrt((square - 1) / 12),
                       .kurtosis = -1.2 * (square + 1) / (square - 1),
                       .lowest = (double)recipe->min,
                       .highest = (double)recipe->max,
                       .is_discrete = true};
}

const rg_distribution rg_integer_distribution = {
    .name = "integer",
    .help = "whole numbers from --min to --max, equally likely",
    .sequence_version = 2,
    .gives = RG_INTEGERS,
    .parameters = {RG_PARAMETER(min, "the least", .example = -3),
                   RG_PARAMETER(max, "the greatest", .default_value = NAN, .example = 1000)},
    .prepare = prepare,
    .theory = theory,
    .needs_pairs = needs_pairs,
};
