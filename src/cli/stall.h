// Warns once if a collective step has waited a long time, since MPI itself would wait in silence.
#pragma once

#include "mpi/team.h"

// Collective. Starts a thread that watches the team's waits until the process ends.
void rg_watch_for_stalls(rg_team *team);
