// Resolving a recipe: checking it, and filling in every field that was not given.
//
// A resolved recipe has a resolution, and either a stream or `no_stream`, so resolving it again
// changes nothing. Messages name a field as the command line's option, such as --first-set. The C
// API and Python turn that into their own spelling.
#pragma once

#include "recipe/recipe.h"

// `given` and `recipe` may be the same.
randgrid_status rg_recipe_resolve(const randgrid_recipe *given, randgrid_recipe *recipe);

// Resolves a recipe that was read from a file or from an encoding, to which no default applies.
// There the lack of a stream stands for `no_stream`.
randgrid_status rg_recipe_resolve_stored(randgrid_recipe *recipe);

// Resolves a recipe, but leaves out the checks that need its tables to be built. Making a plan
// builds the tables, and so makes those checks.
randgrid_status rg_recipe_resolve_fields(const randgrid_recipe *given, randgrid_recipe *recipe);

// Returns the resolution that a recipe gets if it gives none.
uint32_t rg_default_resolution(const randgrid_recipe *recipe);

// Works out how a resolved recipe's draws become values. The mapping holds any table until
// rg_table_release().
randgrid_status rg_recipe_mapping(const randgrid_recipe *recipe, rg_mapping *mapping);
