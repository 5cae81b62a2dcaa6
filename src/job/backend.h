// Each rank's back end: a GPU, or CPU threads with an instruction set.
#pragma once

#include "cpu/kernels.h"
#include "cuda/gpu.h"
#include "job/job.h"

typedef struct {
    bool is_gpu;
    rg_gpu gpu;
    const rg_kernels *kernels;
    size_t threads;
    char why_no_gpu[256];      // Set if `auto` fell back to the CPU.
    bool is_too_short_for_gpu; // Set if `auto` did not look for a GPU.
} rg_backend;

// Chooses the back end of a process that works alone.
randgrid_status rg_backend_choose_alone(const rg_job *job, rg_backend *backend);

// Estimates how long one core would take to make and hash a plan's dataset, by timing a little of
// it. It returns 0 at once if the job's back end is not left to `auto`.
double rg_cpu_seconds_for(const rg_job *job, const rg_plan *plan);

// Collective. Chooses each rank's back end, and warns if ranks share a GPU. `cpu_seconds` is the
// whole job's work for one core. If the ranks' threads would finish that before a GPU had started,
// `auto` makes no CUDA call at all.
randgrid_status rg_backend_choose(const rg_job *job, double cpu_seconds, rg_backend *backend);

// Opens a stream that generates the tiles and their checksums. The list must not be empty.
// `*stream` is NULL, or a stream that has given all its tiles, which the new one replaces.
randgrid_status rg_backend_stream(const rg_backend *backend, const rg_plan *plan,
                                  const rg_run_list *tiles, bool needs_values,
                                  rg_tile_stream **stream);

// Returns the most tiles whose values such a stream holds in the host's memory at once.
size_t rg_backend_buffered_tiles(const rg_backend *backend, const rg_plan *plan, uint64_t tiles);

// Passes on the status of a call to the back end. If a GPU has failed, the message gets its name.
randgrid_status rg_backend_status(const rg_backend *backend, randgrid_status status);

// A rank's back end, in a form that can be sent to the leader.

typedef struct {
    int rank;
    size_t threads;
    bool is_gpu;
    rg_gpu gpu;
    char host[MPI_MAX_PROCESSOR_NAME], isa[16], why_no_gpu[256];
} rg_rank_backend;

rg_rank_backend rg_rank_backend_of(const rg_team *team, const rg_backend *backend);

// The back ends of all ranks. Ranks whose back ends are alike are counted together.
enum { RG_MAX_KINDS = 8 };
typedef struct {
    rg_rank_backend examples[RG_MAX_KINDS];
    uint64_t ranks[RG_MAX_KINDS];
    size_t kinds;
    uint64_t gpu_ranks, cpu_ranks;
    char text[1024]; // "cpu (avx2, 2 threads) on 4 ranks"
} rg_backend_summary;

// Collective. Fills in the summary on the leader, and tells the user what `auto` chose.
void rg_summarize_backends(const rg_job *job, const rg_backend *backend, const rg_plan *plan,
                           rg_backend_summary *backends);

// The job behind `devices`. The leader's `take` is given every rank's rg_rank_backend.
randgrid_status rg_job_devices(const rg_job *job, rg_take_items *take, void *context);
