// Checkpoints. A tile is marked done only after every rank has synced its data, so the record is
// never ahead of the disk. The ranks send their checksums to the leader, which alone writes
// /checksums and /done: no node's cache of them can then be stale.
#pragma once

#include "io/file/writer.h"

// The tiles that this rank has written since the last checkpoint.
typedef struct {
    struct rg_written_tile *tiles;
    size_t count;
    // Tiles are read back before they are marked, because MPI-IO may lose a failed write.
    bool reads_back;
} rg_checkpoint;

// Call rg_checkpoint_close() even if opening fails.
randgrid_status rg_checkpoint_open(rg_checkpoint *checkpoint, bool reads_back);
void rg_checkpoint_close(rg_checkpoint *checkpoint);

// Records a tile that has been written. Returns true if there is no room for another, in which case
// the checkpoint must be made now.
bool rg_checkpoint_add(rg_checkpoint *checkpoint, uint64_t tile, uint64_t checksum);

// Collective. Stores the checksums of the recorded tiles, syncs, and then marks those tiles done.
randgrid_status rg_checkpoint_make(rg_checkpoint *checkpoint, const rg_writer *writer);
