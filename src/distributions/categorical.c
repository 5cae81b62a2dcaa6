// The categorical distribution, whose values are 0, 1, 2 and so on, in proportion to their weights.
#include <math.h>

#include "distributions/distribution.h"
#include "distributions/thresholds.h"

static randgrid_status build(const void *context, const rg_transform *transform, rg_table *table) {
    const randgrid_numbers *weights = context;
    for (size_t k = 0; k < weights->count; k++)
        if (weights->values[k] > 0)
            return rg_build_thresholds(weights->values, weights->count, 0, transform, table);
    return RG_BAD_RECIPE("--weights are all zero");
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const rg_table_key key = {(void (*)(void))build, .numbers = recipe->weights,
                              .is_for_range = true};
    mapping->transform.kind = RG_THRESHOLD_KIND;
    return rg_table_hold(&key, build, &recipe->weights, &mapping->transform, &mapping->table);
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    const double *weights = recipe->weights.values;
    size_t mode = 0;
    for (size_t k = 0; k < recipe->weights.count; k++)
        mode = weights[k] > weights[mode] ? k : mode;
    rg_moment_sums sums = {0};
    for (size_t k = 0; k < recipe->weights.count; k++)
        rg_add_point(&sums, (double)k - (double)mode, weights[k] / weights[mode]);
    rg_theory found =
        rg_theory_of_sums(&sums, (double)mode, 1, 0, (double)recipe->weights.count - 1);
    found.is_discrete = true;
    return found;
}

static const double example[] = {1, 0, 2.5, 3, 0, 0, 0.01};

const rg_distribution rg_categorical_distribution = {
    .name = "categorical",
    .help = "0, 1, 2, ... in proportion to their weights",
    .sequence_version = 2,
    .gives = RG_INTEGERS,
    .parameters = {RG_PARAMETER(weights, "such as 1,2,3; or --table FILE with one in each row",
                                .default_value = NAN,
                                .example_numbers = {example, sizeof example / sizeof *example})},
    .prepare = prepare,
    .theory = theory,
};
