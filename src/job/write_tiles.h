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
    rg_hints hints;
    double checkpoint_seconds;
} rg_write_settings;

// What this rank is to write in one of a file's datasets.
typedef struct {
    const rg_plan *plan;
    const rg_dataset *dataset;
    const rg_run_list *tiles;
    uint64_t written; // The rg_tile_term of each tile that this rank writes is added to this.
} rg_write_order;

typedef struct {
    uint64_t tiles_done;       // in all the datasets, as of the last checkpoint
    double seconds[RG_PHASES]; // that this rank spent waiting for each phase
} rg_write_tally;

// Collective. Writes each rank's tiles of `count` datasets, and adds to the tally. It ends at a
// checkpoint when all the tiles are done, when a back end has failed, or when a rank is asked to
// stop. That last case gives RG_STOPPED.
randgrid_status rg_write_tiles(const rg_write_settings *settings, rg_write_order *orders,
                               size_t count, rg_write_tally *tally);
