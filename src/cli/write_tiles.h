// The heart of `generate`: rounds in which every rank makes a tile and all write together.
#pragma once

#include "cli/backend.h"
#include "io/collective.h"

typedef enum { RG_GENERATING, RG_WRITING, RG_SYNCING, RG_PHASES } rg_phase;

typedef struct {
    uint64_t tiles_done;       // in the whole file, as of the last checkpoint
    double seconds[RG_PHASES]; // that this rank spent waiting for each phase
} rg_write_tally;

// Collective. Ends at a checkpoint: with every tile done, on a stop signal (RG_STOPPED, with no
// message), or when an engine has failed. `tally` starts with the tiles already done.
randgrid_status rg_write_tiles(const rg_request *request, const rg_backend *backend,
                               rg_engine *engine, const rg_collective *collective,
                               const rg_run_list *mine, rg_write_tally *tally);
