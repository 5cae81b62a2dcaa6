// Collective writes of a dataset's values through MPI-IO. Every function here is collective.
//
// When one of HDF5's collective calls fails on a rank, the others may be stuck inside it, and
// closing the file could damage it. So such a failure ends the whole job. The file can then be
// resumed from its last checkpoint.
#pragma once

#include "io/file/dataset.h"
#include "io/file/mpi_file.h"
#include "io/values.h"

typedef struct {
    const rg_team *team;
    const rg_dataset *dataset;
    rg_mpi_name name;
    hid_t file;
    rg_collective collective;
} rg_writer;

randgrid_status rg_writer_open(rg_writer *writer, const rg_team *team, const rg_dataset *dataset,
                               rg_hints hints);

// Writes at most one tile from each rank. A rank with nothing to write joins with an empty range.
void rg_writer_write(const rg_writer *writer, rg_run range, const void *values);
void rg_writer_flush(const rg_writer *writer);
void rg_writer_close(rg_writer *writer);
