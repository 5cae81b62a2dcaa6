// The commands, and what they are given.
#pragma once

#include "cli/options.h"
#include "mpi/team.h"

typedef struct {
    rg_options options;
    rg_dataset dataset;  // for commands that take a recipe
    const rg_team *team; // NULL for those that run without MPI
} rg_request;

// Under MPI each gives the same outcome and message on every rank, and only the leader prints.
typedef randgrid_status rg_command_function(rg_request *request);
rg_command_function rg_generate, rg_dry_run, rg_info, rg_verify, rg_stats, rg_print,
    rg_digest_command, rg_devices, rg_selftest;

typedef struct {
    const char *name;
    rg_command_function *run;
    unsigned groups;
    bool uses_mpi;
    const char *summary, *example;
} rg_command;

enum { RG_COMMAND_COUNT = 8 };
extern const rg_command rg_commands[RG_COMMAND_COUNT];

static inline bool rg_speaks(const rg_request *request) {
    return !request->team || rg_leads(request->team);
}

// Lines on standard error, from the leader alone. --quiet drops notes but not warnings.
void rg_note(const rg_request *request, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void rg_warn(const rg_request *request, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// For the whole program if `command` is NULL.
void rg_print_help(const rg_command *command);
