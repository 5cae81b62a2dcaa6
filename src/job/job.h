// What every job is given. A job takes settings and callbacks, gives a result, and prints nothing.
// Unless it says otherwise it is collective, and gives every rank the same status and message.
#pragma once

#include "base/threads.h"
#include "job/backend_option.h"
#include "mpi/team.h"
#include "recipe/recipe.h"

typedef enum { RG_NOTE, RG_WARNING } rg_note_kind;
typedef enum { RG_PROGRESS_BEGINS, RG_PROGRESS_MOVES, RG_PROGRESS_ENDS } rg_progress_event;

// The callbacks are called only on the leader, from the thread that started the job. Either may be
// NULL.
typedef struct {
    void (*note)(void *context, rg_note_kind kind, const char *text);
    void (*progress)(void *context, rg_progress_event event, double done_bytes, double total_bytes);
    void *context;
} rg_callbacks;

typedef struct {
    const rg_team *team; // NULL for the jobs that work alone
    rg_backend_option backend;
    uint64_t device;
    size_t threads;       // 0 for the rank's fair share of its cores
    bool can_lose_writes; // MPI-IO may report success for a failed write, so tiles are read back
    rg_callbacks callbacks;
} rg_job;

static inline bool rg_job_leads(const rg_job *job) { return !job->team || rg_leads(job->team); }

void rg_job_note(const rg_job *job, rg_note_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Passes a note to the user. It has the form of a callback whose context is the job.
void rg_job_take_note(void *job, const char *text);

// The progress of one stretch of work, which is passed to the progress callback.
typedef struct {
    const rg_job *job;
    double done_bytes, total_bytes;
} rg_progress;

rg_progress rg_progress_begin(const rg_job *job, double done_bytes, double total_bytes);
void rg_progress_set(rg_progress *progress, double done_bytes);

// Adds this rank's own bytes. Where the ranks work independently the leader cannot know the others'
// progress, so it assumes that every rank has done as much.
void rg_progress_add_own(rg_progress *progress, size_t bytes);
void rg_progress_end(const rg_progress *progress);
