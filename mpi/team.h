// The ranks of a job. Every function here is collective, but for rg_team_abort.
//
// MPI's own failures keep their default handler, which ends the job.
#pragma once

#include <mpi.h>
#include <stdbool.h>

#include "base/layout.h"
#include "base/status.h"

typedef struct {
    MPI_Comm all, node;
    int rank, size, node_rank, node_size;
    char host[MPI_MAX_PROCESSOR_NAME];
} rg_team;

void rg_team_start(rg_team *team);
void rg_team_finish(rg_team *team);

static inline bool rg_leads(const rg_team *team) { return team->rank == 0; }

static inline rg_run rg_team_part(const rg_team *team, uint64_t total) {
    return rg_even_part(total, (uint64_t)team->rank, (uint64_t)team->size);
}

// Gives all ranks the outcome and message of the lowest rank that failed, if any did. The message
// names that rank unless all failed.
randgrid_status rg_team_agree(const rg_team *team, randgrid_status mine);

// Gives all ranks the leader's outcome and message, and its `data` if it succeeded.
randgrid_status rg_team_broadcast(const rg_team *team, randgrid_status leaders, void *data,
                                  size_t bytes);

// For a failure inside a collective call, where the other ranks may be waiting: prints the
// message and ends the job.
_Noreturn void rg_team_abort(const rg_team *team);

void rg_team_sum(const rg_team *team, uint64_t *numbers, size_t count);
uint64_t rg_team_largest(const rg_team *team, uint64_t number);
void rg_team_combine(const rg_team *team, MPI_Op operation, double *numbers, size_t count);

// Calls `take` on the leader with every rank's items, in rank order, some at a time.
typedef void rg_take_items(void *context, const void *items, size_t count);
void rg_team_gather(const rg_team *team, const void *items, size_t count, size_t item_bytes,
                    rg_take_items *take, void *context);
