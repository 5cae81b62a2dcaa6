// Student's t. With x = sqrt(dof) sinh y, the density of y is cosh(y)^-dof.
#include <math.h>

#include "distributions/density.h"
#include "distributions/distribution.h"
#include "distributions/elementary.h"
#include "distributions/scaling.h"

// cosh y = exp |y| * (1 + exp(-2 |y|)) / 2, which does not overflow. Near 0 those two would cancel.
static double log_density(const double *dof, double y) {
    const double grown = rg_expm1(fabs(y));
    return -*dof * (fabs(y) < 1 ? rg_log1p(grown * grown / (2 + 2 * grown))
                                : fabs(y) + rg_log((1 + rg_exp(-2 * fabs(y))) / 2));
}

static double value(const double *dof, double y) {
    return sqrt(*dof) * (rg_expm1(y) - rg_expm1(-y)) / 2;
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const rg_density density = {
        log_density,
        value,
        {recipe->dof},
        -INFINITY,
        INFINITY,
        .law = {
            .is_symmetric = true, .lowest = -INFINITY, .highest = INFINITY, .options = "--dof"}};
    RG_TRY(rg_check_shape_parameter(recipe->dof, "--dof"));
    return rg_map_by_density(&density, mapping);
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    const double dof = recipe->dof;
    return (rg_theory){.mean = dof > 1 ? 0 : NAN,
                       .stddev = dof > 2 ? sqrt(dof / (dof - 2)) : NAN,
                       .skewness = dof > 3 ? 0 : NAN,
                       .kurtosis = dof > 4 ? 6 / (dof - 4) : NAN,
                       .lowest = -INFINITY,
                       .highest = INFINITY};
}

const rg_distribution rg_student_t_distribution = {
    .name = "student-t",
    .help = "by its degrees of freedom",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(dof, "the degrees of freedom", .default_value = NAN, .example = 3)},
    .prepare = prepare,
    .theory = theory,
};
