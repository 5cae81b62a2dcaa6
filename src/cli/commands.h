// The commands, and what they are given. Each turns its options into a job's settings, calls the
// job, and reports the result.
#pragma once

#include "cli/options.h"
#include "io/file/output.h"
#include "job/job.h"

typedef struct {
    rg_options options;
    rg_job job;

    // For commands that take a recipe: what is to be made, and the files that were read to find
    // out.
    rg_named_recipes datasets;
    rg_input_files inputs;
} rg_request;

// Under MPI a command returns the same status and message on every rank, and only the leader
// prints.
typedef randgrid_status rg_command_function(const rg_request *request);
rg_command_function rg_generate, rg_info, rg_verify, rg_stats, rg_print, rg_digest_command,
    rg_overlap_command, rg_devices, rg_selftest;

typedef struct {
    const char *name;
    rg_command_function *run;
    unsigned groups;
    bool uses_mpi;
    const char *summary, *example;
} rg_command;

enum { RG_COMMAND_COUNT = 9 };
extern const rg_command rg_commands[RG_COMMAND_COUNT];

static inline bool rg_speaks(const rg_request *request) { return rg_job_leads(&request->job); }

// Prints a command's help, or the whole program's if `command` is NULL.
void rg_print_help(const rg_command *command);

// Works out a request's datasets from its options and from the files that they name. This is
// collective if the request has a team.
randgrid_status rg_resolve_request(rg_request *request);
void rg_request_free(rg_request *request);
