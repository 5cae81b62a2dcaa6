// Normal values, by inversion.
#include <math.h>

#include "distributions/distribution.h"
#include "distributions/scaling.h"
#include "distributions/table_builder.h"
#include "maths/formulas.h"

// The table is built from sequence version 1's function, whose error of a few ulp is far below what
// a table needs.
static double quantile(const void *unused, double v, bool is_upper) {
    (void)unused;
    const rg_scaling standard = rg_affine(is_upper ? -1 : 1, 0);
    return rg_normal(&standard, v);
}

static const rg_law law = {quantile, .is_symmetric = true, .lowest = -INFINITY, .highest = INFINITY,
                           .options = "normal"};

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    rg_transform *transform = &mapping->transform;
    transform->kind = RANDGRID_NORMAL;
    transform->scaling = rg_affine(recipe->stddev, recipe->mean);
    RG_TRY(rg_check_spread(recipe->stddev, "--stddev"));
    if (recipe->stddev > 0)
        RG_TRY(rg_check_scale(transform, "--stddev"));
    if (recipe->sequence_version > 1)
        RG_TRY(rg_map_by_permanent_table(&law, mapping));
    return rg_check_finite(mapping, "--mean and --stddev");
}

static double probability_below(double score) { return erfc(-score * M_SQRT1_2) / 2; }

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    return (rg_theory){.mean = rg_rounded(transform, recipe->mean),
                       .stddev = rg_rounded(transform, recipe->stddev),
                       .lowest = -INFINITY,
                       .highest = INFINITY,
                       .first_score = -4,
                       .last_score = 4,
                       .probability_below = probability_below};
}

const rg_distribution rg_normal_distribution = {
    .name = "normal",
    .help = "by its mean and standard deviation",
    .sequence_version = 1,
    .gives = RG_REALS,
    .parameters =
        {RG_PARAMETER(mean, "the centre", .default_value = 0, .example = 0.3),
         RG_PARAMETER(stddev, "the standard deviation", .default_value = 1, .example = 1.7),
         RG_PARAMETER(bridge,
                      "set each path by a Brownian bridge; the values are still increments"),
         RG_PARAMETER(correlation,
                      "of each step's factors: a matrix, or one number for every pair"),
         RG_PARAMETER(
             times, "when each step of the bridge ends, or a file of those; by default 1,2,3,..."),
         RG_PARAMETER(factors, "how many values each step has; by default the last axis")},
    .prepare = prepare,
    .theory = theory,
};
