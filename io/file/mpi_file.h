// Hints and file names as MPI-IO needs them.
#pragma once

#include "io/file/plain.h"
#include "mpi/team.h"

// MPI-IO hints, each of the form "KEY=VALUE".
typedef struct {
    const char *const *pairs;
    size_t count;
} rg_hints;

randgrid_status rg_hints_check(rg_hints hints);

// Returns the user's hints together with randgrid's defaults. Free the result with MPI_Info_free().
MPI_Info rg_hints_info(rg_hints hints);

// Creates an empty file on this rank alone. Striping hints only count when a file is created.
randgrid_status rg_create_with_hints(const char *path, rg_hints hints);

// A name for an open file that any MPI-IO can take: OMPIO aborts on long paths and fails on
// one-letter ones, and ROMIO reads a colon as a prefix.
typedef struct {
    char text[256];
    int descriptor; // the descriptor in /proc/self/fd that the name uses, or -1
} rg_mpi_name;

// Collective. Finds a name for the open file that is the same on every rank.
randgrid_status rg_mpi_name_open(rg_mpi_name *name, const rg_team *team, const rg_file *file);
void rg_mpi_name_close(rg_mpi_name *name);

// Collective. Removes a semaphore that a killed job may have left, on which opening would hang.
void rg_remove_stale_semaphore(const rg_team *team, const rg_mpi_name *name);
