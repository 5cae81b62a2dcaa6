// The job behind `generate`: write a dataset into a file of its own, or resume writing it.
#pragma once

#include "io/file/output.h"
#include "job/backend.h"
#include "job/write_tiles.h"

typedef struct {
    const char *path;
    randgrid_recipe recipe;
    rg_input_file inputs[RG_MAX_INPUT_FILES]; // which must not be replaced
    bool sets_from_ranks; // a parameter set for each rank, unless the file has its number already
    bool force;
    rg_hints hints;
    double checkpoint_seconds;
} rg_generate_settings;

// Set when the job succeeds or is stopped.
typedef struct {
    randgrid_recipe recipe;
    bool was_complete; // so that there was nothing to do
    rg_digest digest;  // empty unless the file is whole
    uint64_t tiles_kept, tiles_done;
    uint64_t tiles_remade;     // marked done by an earlier run, and found to be wrong
    double seconds[RG_PHASES]; // that a rank, on average, spent waiting for each phase
    rg_backend_summary backends;
} rg_generate_result;

// Stops at a checkpoint, with RG_STOPPED, once any rank's stop flag is set.
randgrid_status rg_job_generate(const rg_job *job, const rg_generate_settings *settings,
                                rg_generate_result *result);

typedef struct {
    randgrid_recipe recipe;
    uint64_t file_bytes, memory_bytes; // the memory is one rank's
    bool is_on_gpu;
} rg_job_needs;

// What the same job would need on `ranks` ranks. It touches no file.
randgrid_status rg_job_estimate(const rg_job *job, const rg_generate_settings *settings,
                                uint64_t ranks, rg_job_needs *needs);

// A rank's tiles in a new file: an even part or, `by_set`, those that start in its parameter set.
rg_run rg_tiles_of_rank(const rg_layout *layout, bool by_set, uint64_t rank, uint64_t ranks);
