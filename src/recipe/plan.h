// A plan is a recipe worked out once into all that a back end needs. It never changes, and any
// number of threads may share it.
#pragma once

#include "generators/generator.h"
#include "maths/bridge.h"

typedef struct {
    rg_layout layout;
    rg_axes axes;
    uint32_t sequence_version;
    const rg_generator *generator;
    rg_grid grid;             // Only the member for the generator's family is set.
    rg_table generator_table; // empty unless the generator needs one
    rg_mapping mapping;
    rg_stage stage; // The bridge and the correlation. There are none if its `factors` is 0.
} rg_plan;

enum { RG_PLAN_TABLES = 3 };
static inline rg_table *rg_plan_table(rg_plan *plan, int number) {
    return number == 0   ? &plan->mapping.table
           : number == 1 ? &plan->generator_table
                         : &plan->stage.table;
}

// Returns the plan of the standard normals that go into the stage. It shares the original's tables,
// so do not release it.
static inline rg_plan rg_plan_before_stage(const rg_plan *plan) {
    rg_plan before = *plan;
    before.stage.factors = 0;
    return before;
}

// Makes the plan of a recipe that has already been resolved.
randgrid_status rg_plan_of_resolved(const randgrid_recipe *resolved, rg_plan *plan);

// Resolves a user's recipe, and makes its plan.
randgrid_status rg_plan_make(const randgrid_recipe *given, rg_plan *plan);

// Releases a plan's tables. It is safe for a plan whose making failed, and for one that is all
// zeros.
void rg_plan_release(rg_plan *plan);

// Declares a plan that is released on leaving its scope.
#define RG_PLAN(name) __attribute__((cleanup(rg_plan_release))) rg_plan name = {0}
