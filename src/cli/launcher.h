// What the environment says about mpirun, mpiexec and srun, and the MPI settings that randgrid
// relies on.
#pragma once

#include <stdbool.h>

#include "base/status.h"

// Sets up the environment. Call it before MPI starts. It keeps any setting that the user has made
// in the environment or with --mca.
void rg_launcher_prepare(void);

// Whether the user chose a collective-write component that passes data between ranks.
bool rg_launcher_aggregates_writes(void);

// Whether a launcher started this very command more than once, and this is not the first copy.
// It needs no MPI. A script's commands do not count, since they may differ from rank to rank.
bool rg_launcher_started_another_first(void);

// Fails if a launcher started several tasks that MPI has left as separate jobs of one rank.
randgrid_status rg_launcher_check_size(int mpi_size);

// Whether standard error goes to a terminal, either directly or through mpirun.
bool rg_launcher_shows_terminal(void);

// Removes any folder that rg_launcher_prepare() made. Call it just before the process ends.
void rg_launcher_clean_up(void);
