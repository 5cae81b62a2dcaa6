// Checkpoints. A tile is marked done only after every rank has synced its data and checksums, so
// the record is never ahead of the disk.
#pragma once

#include "io/collective.h"

// The tiles that this rank has written since the last checkpoint.
typedef struct {
    struct rg_written_tile *tiles;
    size_t count;
} rg_checkpoint;

// The tiles are to be freed with rg_checkpoint_close even if this fails.
randgrid_status rg_checkpoint_open(rg_checkpoint *checkpoint);
void rg_checkpoint_close(rg_checkpoint *checkpoint);

// True when there is no room for another, so that the checkpoint must be made now.
bool rg_checkpoint_add(rg_checkpoint *checkpoint, uint64_t tile, uint64_t checksum);

// Collective.
randgrid_status rg_checkpoint_make(rg_checkpoint *checkpoint, const rg_collective *collective);
