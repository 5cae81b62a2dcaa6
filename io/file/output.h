// The names that `generate` works under, from FILE.partial to FILE. For the leader alone.
#pragma once

#include "io/file/header.h"
#include "io/file/lock.h"
#include "io/file/mpi_file.h"

typedef enum {
    RG_OUTPUT_NEW,
    RG_OUTPUT_RESTARTED, // in place of a partial file that cannot be opened
    RG_OUTPUT_RESUMED,
    RG_OUTPUT_COMPLETE, // nothing to do
} rg_output_state;

// What all ranks need to know.
typedef struct {
    rg_output_state state;
    rg_header header; // of a file that matches
} rg_output_finding;

// A file that the command reads. `path` is NULL if the option was not given.
typedef struct {
    const char *option, *path;
} rg_input_file;
enum { RG_MAX_INPUT_FILES = 3 };

typedef struct {
    const char *path;
    rg_path partial;
    const rg_input_file *inputs; // RG_MAX_INPUT_FILES of them
    bool force;
    bool any_sets; // --sets ranks: a file matches whatever number of sets it has
    rg_lock lock;
} rg_output;

// Takes the lock and decides what is to be done, changing no data. The output, whose lock starts
// zeroed, is to be released even if this fails.
randgrid_status rg_output_claim(rg_output *output, const randgrid_recipe *recipe,
                                rg_output_finding *finding);

// Makes or checks the partial file, with its space reserved.
randgrid_status rg_output_prepare(const rg_output *output, const randgrid_recipe *recipe,
                                  rg_output_state state, rg_hints hints);

// Once every tile is done.
randgrid_status rg_output_publish(const rg_output *output, const rg_file *partial,
                                  const rg_digest *digest);
void rg_output_release(rg_output *output);
