// A dataset's recipe among the ranks, which travels in its canonical encoding. Both are collective.
#pragma once

#include "mpi/team.h"
#include "recipe/recipe.h"

// Gives every rank the leader's.
randgrid_status rg_team_broadcast_dataset(const rg_team *team, rg_dataset *dataset);

// Refuses, naming the option, if some rank's is not the leader's.
randgrid_status rg_team_check_same_dataset(const rg_team *team, const rg_dataset *dataset);
