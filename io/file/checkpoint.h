// Checkpoints. A tile is marked done only after every rank has synced its data, so the record is
// never ahead of the disk. The ranks send their checksums to the leader, which alone writes
// /checksums and /done: no node's cache of them can then be stale.
#pragma once

#include "io/file/writer.h"

// The tiles that this rank has written since the last checkpoint.
typedef struct {
    struct rg_written_tile *tiles;
    size_t count;
    bool reads_back; // for an MPI-IO that can lose a failed write without a word
} rg_checkpoint;

// The tiles are to be freed with rg_checkpoint_close even if this fails.
randgrid_status rg_checkpoint_open(rg_checkpoint *checkpoint, bool reads_back);
void rg_checkpoint_close(rg_checkpoint *checkpoint);

// True when there is no room for another, so that the checkpoint must be made now.
bool rg_checkpoint_add(rg_checkpoint *checkpoint, uint64_t tile, uint64_t checksum);

// Collective.
randgrid_status rg_checkpoint_make(rg_checkpoint *checkpoint, const rg_writer *writer);
