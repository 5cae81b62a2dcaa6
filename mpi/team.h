// A team is the ranks of a job, on any communicator. Its leader is rank 0. Every function here is
// collective unless it says otherwise.
//
// A failure of MPI itself goes to the communicator's own handler, which by default ends the job.
#pragma once

#include <mpi.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/runs.h"
#include "base/status.h"
#include "recipe/recipe.h"

// What a rank is waiting for, so that another of its threads can notice a stall.
typedef struct {
    _Atomic(const char *) step; // NULL while the rank is not waiting
    atomic_ulong waits;         // how many waits have begun so far
} rg_wait_mark;

typedef struct rg_team {
    MPI_Comm all, node;
    int rank, size, node_rank, node_size;
    char host[MPI_MAX_PROCESSOR_NAME];

    // For a failure inside one of HDF5's collective calls, where the other ranks may be stuck. It
    // finds the cause in rg_error_message(), and must not return.
    void (*end_job)(const struct rg_team *team);
    rg_wait_mark *mark; // may be NULL
} rg_team;

// Makes a team from a duplicate of the communicator. The caller must then set `end_job`, and may
// set `mark`.
void rg_team_open(rg_team *team, MPI_Comm communicator);
void rg_team_close(rg_team *team);

// Not collective. Call this with a description before waiting for other ranks, and with NULL
// afterwards.
void rg_team_mark_wait(const rg_team *team, const char *step);

static inline bool rg_leads(const rg_team *team) { return team->rank == 0; }

static inline bool rg_spans_nodes(const rg_team *team) { return team->node_size < team->size; }

static inline rg_run rg_team_part(const rg_team *team, uint64_t total) {
    return rg_even_part(total, (uint64_t)team->rank, (uint64_t)team->size);
}

// Gives all ranks the status and message of the lowest rank that failed, if any did. The message
// names that rank unless all failed.
randgrid_status rg_team_agree(const rg_team *team, randgrid_status mine);

// Gives all ranks the leader's status and message, and its `data` if it succeeded.
randgrid_status rg_team_broadcast(const rg_team *team, randgrid_status leaders, void *data,
                                  size_t bytes);

// Does the same for memory from malloc() whose length only the leader knows. On the other ranks
// `*data` must start as NULL. Each rank frees its own `*data`, even after a failure.
randgrid_status rg_team_broadcast_allocated(const rg_team *team, randgrid_status leaders,
                                            void **data, size_t *bytes);

// Runs `call`, which returns a status, on the leader alone, and gives all ranks its outcome.
#define RG_ON_LEADER(team, call)                                                                   \
    rg_team_broadcast(team, rg_leads(team) ? (call) : RANDGRID_OK, NULL, 0)

// Puts this rank's number and host before its message, unless it is the only rank. Not collective.
void rg_team_name_rank(const rg_team *team);

void rg_team_sum(const rg_team *team, uint64_t *numbers, size_t count);
uint64_t rg_team_largest(const rg_team *team, uint64_t number);
bool rg_team_all_same(const rg_team *team, uint64_t number);
void rg_team_combine(const rg_team *team, MPI_Op operation, double *numbers, size_t count);

// Collects every rank's items on the leader, where `take` is called with some of them at a time, in
// the order of the ranks.
typedef void rg_take_items(void *context, const void *items, size_t count);
void rg_team_gather(const rg_team *team, const void *items, size_t count, size_t item_bytes,
                    rg_take_items *take, void *context);

// Adds every rank's runs to the leader's `all`, in the order of the ranks.
randgrid_status rg_team_gather_runs(const rg_team *team, const rg_run_list *mine, rg_run_list *all);

// Gives every rank the leader's recipe, which is sent in its canonical encoding.
randgrid_status rg_team_broadcast_recipe(const rg_team *team, randgrid_recipe *recipe);

// Refuses if any rank's recipe differs from the leader's, and names the fields that differ.
randgrid_status rg_team_check_same_recipe(const rg_team *team, const randgrid_recipe *recipe);
