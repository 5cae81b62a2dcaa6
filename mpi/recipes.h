// Sends recipes between ranks, in their canonical encoding. Both functions are collective.
#pragma once

#include "mpi/team.h"
#include "recipe/recipe.h"

// Gives every rank the leader's recipe.
randgrid_status rg_team_broadcast_recipe(const rg_team *team, randgrid_recipe *recipe);

// Refuses if any rank's recipe differs from the leader's, and names the fields that differ.
randgrid_status rg_team_check_same_recipe(const rg_team *team, const randgrid_recipe *recipe);
