// The job behind `generate`: it writes datasets into a file of their own, or resumes writing them.
#pragma once

#include "io/file/output.h"
#include "job/write_tiles.h"

typedef struct {
    const char *path;
    rg_input_files inputs; // These must not be replaced.
    bool force;
    rg_hints hints;
    double checkpoint_seconds;
} rg_generate_settings;

// This is set when the job succeeds or is stopped. The counts are over all of the datasets.
typedef struct {
    bool was_complete;         // The file was already there, so there was nothing to do.
    uint64_t tiles_kept;       // from earlier runs
    uint64_t tiles_done;       // including the kept ones
    uint64_t tiles_remade;     // marked done by an earlier run, and found to be wrong
    double seconds[RG_PHASES]; // that a rank, on average, spent waiting for each phase
    rg_backend_summary backends;
} rg_generate_result;

// The recipes must be resolved. The job sets each dataset's digest if it succeeds, and its number
// of parameter sets if that comes from the ranks. Once any rank's stop flag is set, the job stops
// at a checkpoint with RG_STOPPED.
randgrid_status rg_job_generate(const rg_job *job, const rg_generate_settings *settings,
                                rg_named_recipes datasets, rg_generate_result *result);

typedef struct {
    uint64_t file_bytes;
    uint64_t memory_bytes; // the most for one rank
    bool is_on_gpu;

    // These are set only on the leader. A partial file's space counts towards the job's.
    uint64_t free_bytes; // RG_UNKNOWN_SPACE if the file system does not say
    bool fits;
    char why_not[RG_ERROR_BYTES];
} rg_job_needs;

// Estimates what the same job would need on `ranks` ranks. It touches no file.
randgrid_status rg_job_estimate(const rg_job *job, const rg_generate_settings *settings,
                                rg_named_recipes datasets, uint64_t ranks, rg_job_needs *needs);

// Gives a rank's tiles in each dataset of a new file. The datasets' tiles are laid end to end and
// cut into even parts. The exception is a dataset with a parameter set for each rank, in which a
// rank takes the tiles that start in its own set.
void rg_tiles_of_rank(rg_named_recipes datasets, uint64_t rank, uint64_t ranks, rg_run *tiles);
