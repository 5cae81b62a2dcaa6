// The generators and the layout as their definitions read: matrices, plain steps and 128-bit
// integers. It shares only the table of MTGP32's parameter sets with the product.
#pragma once

#include <stdbool.h>

#include <randgrid/randgrid.h>

#include "base/layout.h"

// Each value's first draw and, at resolution 53, its second. A twister is stepped from its seed.
void reference_draws(const randgrid_recipe *recipe, rg_run slice, uint32_t (*draws)[2]);

// Which of a twister's sets gives value `index`, and at which draw after the offset.
void reference_twister_place(const randgrid_recipe *recipe, uint64_t index, uint32_t *set,
                             uint64_t *draw);

uint64_t reference_working_seed(const randgrid_recipe *recipe);
