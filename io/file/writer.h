// Writes the values of a file's datasets through MPI-IO, with checkpoints.
//
// A single dataset is written by collective calls. In a study the ranks are at different variables
// at any moment, and HDF5 1.10 has no collective call for that, so each makes its own transfers.
//
// When one of HDF5's collective calls fails on a rank, the others may be stuck inside it, and
// closing the file could damage it. So such a failure ends the whole job. The file can then be
// resumed from its last checkpoint.
//
// A checkpoint marks a tile done only after every rank has synced its data, so the record is never
// ahead of the disk. The ranks send their checksums to the leader, which alone writes /checksums
// and /done. No node's cache of those can then be stale.
#pragma once

#include "base/tile_stream.h"
#include "io/file/dataset.h"
#include "io/file/mpi_file.h"

typedef struct {
    const rg_team *team;
    const rg_dataset *const *datasets; // all in one file
    size_t dataset_count;
    rg_mpi_name name;
    hid_t file, transfer, values[RANDGRID_MAX_VARIABLES];

    // The tiles that this rank has written since the last checkpoint.
    struct rg_written_tile *written;
    size_t written_count;
} rg_writer;

// All of these functions are collective. After a failure to open there is nothing to close.
randgrid_status rg_writer_open(rg_writer *writer, const rg_team *team,
                               const rg_dataset *const *datasets, size_t count, rg_hints hints);

// Writes up to RG_MAX_BATCH_TILES tiles from each rank, whose numbers must rise, to dataset number
// `dataset`. A rank with nothing to write joins with none. Returns true if this rank may be unable
// to remember another batch, in which case a checkpoint must be made now.
bool rg_writer_write(rg_writer *writer, size_t dataset, rg_tile_batch tiles);

// Stores the checksums of the tiles that were written, syncs, and then marks those tiles done. With
// `reads_back` the tiles are first read back, for an MPI-IO that may lose a failed write.
randgrid_status rg_writer_checkpoint(rg_writer *writer, bool reads_back);
void rg_writer_close(rg_writer *writer);
