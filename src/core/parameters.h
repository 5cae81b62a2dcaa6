// From a recipe's generator and distribution parameters to the constants of its transform.
#pragma once

#include <randgrid/randgrid.h>

#include "maths/transform.h"

randgrid_status rg_parameters_check(const randgrid_recipe *recipe);

// For a recipe that has been resolved.
rg_transform rg_transform_of(const randgrid_recipe *recipe);
