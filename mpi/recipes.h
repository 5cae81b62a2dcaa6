// A dataset's recipe among the ranks, which travels in its canonical encoding. Both are collective.
#pragma once

#include "mpi/team.h"
#include "recipe/recipe.h"

// Gives every rank the leader's.
randgrid_status rg_team_broadcast_recipe(const rg_team *team, randgrid_recipe *recipe);

// Refuses, naming the option, if some rank's is not the leader's.
randgrid_status rg_team_check_same_recipe(const rg_team *team, const randgrid_recipe *recipe);
