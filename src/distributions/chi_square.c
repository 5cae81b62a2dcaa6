// The chi-square distribution: twice a gamma of half the degrees of freedom.
#include <math.h>

#include "distributions/distribution.h"
#include "distributions/gamma.h"
#include "distributions/scaling.h"

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    RG_TRY(rg_check_shape_parameter(recipe->dof, "--dof"));
    return rg_map_by_gamma(recipe->dof / 2, 2, "--dof", mapping);
}

static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    return rg_gamma_theory(recipe->dof / 2, 2);
}

const rg_distribution rg_chi_square_distribution = {
    .name = "chi-square",
    .help = "by its degrees of freedom",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(dof, "the degrees of freedom", .default_value = NAN, .example = 3)},
    .prepare = prepare,
    .theory = theory,
};
