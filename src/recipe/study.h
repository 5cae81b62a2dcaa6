// A study is several named recipes, its variables, that are made together in one file. This header
// has the rules by which they share options, and the checks that they belong together.
#pragma once

#include <randgrid/bindings.h>

#include "recipe/request.h"

// A study's file keeps its own records in a group of this name.
#define RG_STUDY_GROUP "randgrid"

// Checks a variable's name, and copies it.
randgrid_status rg_take_variable_name(const char *text, char name[RANDGRID_NAME_BYTES]);

// Refuses a study of more than RANDGRID_MAX_VARIABLES.
randgrid_status rg_check_variable_count(size_t count);

// Adds to a variable's own options each common one that they do not override. An option also
// overrides those that it stands in place of, as --count does --shape.
void rg_add_common_options(rg_recipe_request *own, const rg_recipe_request *common);

// Returns the options that a variable gets when it is added to an existing study. Those are the
// generator, the seed, the replicate, the epoch and the size, where all the variables agree on
// them.
rg_recipe_request rg_shared_options(const randgrid_variable *variables, size_t count);

// Adapts the common options to one variable of a study that --like repeats. `own` is the variable's
// earlier recipe, and `study` lists all the earlier ones.
//
// A size cannot simply be given to variables that have different axes. A shape of the study's own
// axes therefore only sets their lengths in each variable, and any other size is refused.
randgrid_status rg_adapt_common_size(rg_recipe_request *common, const randgrid_recipe *own,
                                     const randgrid_variable *study, size_t count);

// Checks that the last of the variables can join the others, which have been checked before.
randgrid_status rg_check_last_variable(const randgrid_variable *variables, size_t count);
