// Says once that a collective step has waited a long time, since MPI itself waits in silence.
#pragma once

#include "mpi/team.h"

// Collective. Gives the team its mark, which a thread then watches for the life of the process.
void rg_watch_for_stalls(rg_team *team);
