// Generates tiles and writes them collectively into a generated file, with checkpoints.
#pragma once

#include "io/file/dataset.h"
#include "io/file/mpi_file.h"
#include "job/backend.h"

typedef enum { RG_GENERATING, RG_WRITING, RG_SYNCING, RG_PHASES } rg_phase;

#define RG_DEFAULT_CHECKPOINT_SECONDS 60

typedef struct {
    const rg_job *job;
    const rg_backend *backend;
    const rg_plan *plan;
    const rg_dataset *dataset;
    rg_hints hints;
    double checkpoint_seconds;
} rg_write_settings;

typedef struct {
    uint64_t tiles_done;       // in the whole dataset, as of the last checkpoint
    uint64_t written;          // the sum of rg_tile_term over the tiles that this rank wrote
    double seconds[RG_PHASES]; // that this rank spent waiting for each phase
} rg_write_tally;

// Collective. Writes each rank's tiles, and adds to the tally. It ends at a checkpoint when all the
// tiles are done, when a back end has failed, or when a rank is asked to stop. That last case gives
// RG_STOPPED.
randgrid_status rg_write_tiles(const rg_write_settings *settings, const rg_run_list *mine,
                               rg_write_tally *tally);
