// A plan is a recipe worked out once into all that a back end needs. It never changes, and any
// number of threads may share it.
#pragma once

#include "generators/generator.h"
#include "maths/table.h"

typedef struct {
    rg_layout layout;
    rg_axes axes;
    uint32_t sequence_version;
    const rg_generator *generator;
    rg_grid grid; // the member of the generator's family
    rg_mapping mapping;
} rg_plan;

// Checks a recipe of any version's size.
randgrid_status rg_plan_make(const randgrid_recipe *given, rg_plan *plan);

// For a plan that was made, that could not be, or that is all zeros.
void rg_plan_release(rg_plan *plan);

// Declares a plan that is released on leaving its scope.
#define RG_PLAN(name) __attribute__((cleanup(rg_plan_release))) rg_plan name = {0}
