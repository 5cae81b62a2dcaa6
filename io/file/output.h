// The life of the file that `generate` writes: taking its lock, deciding what to do with any file
// that is already there, making FILE.partial, and renaming that to FILE. Only the leader calls
// these.
#pragma once

#include "io/file/lock.h"
#include "io/file/metadata.h"
#include "io/file/mpi_file.h"

typedef enum {
    RG_OUTPUT_NEW,
    RG_OUTPUT_RESTARTED, // A partial file is there, but it cannot be opened and holds no work.
    RG_OUTPUT_RESUMED,
    RG_OUTPUT_COMPLETE, // There is nothing to do.
} rg_output_state;

// A file that the command reads.
typedef struct {
    const char *option, *path;
} rg_input_file;

typedef struct {
    rg_input_file *items;
    size_t count;
} rg_input_files;

typedef struct {
    const char *path;
    rg_path partial;
    rg_named_recipes datasets;
    rg_input_files inputs;
    bool force;
    rg_lock lock; // starts zeroed
    rg_output_state state;
} rg_output;

// Takes the lock and sets `state`, changing no data. If a matching file is found, the datasets get
// its digests and its numbers of parameter sets. The output must be released even if this fails.
randgrid_status rg_output_claim(rg_output *output);

// Makes the partial file, or checks the one that is resumed, and reserves its space on the disk.
randgrid_status rg_output_prepare(const rg_output *output, rg_hints hints);

// Stores the datasets' digests, marks them complete, and renames the partial file.
randgrid_status rg_output_publish(const rg_output *output, const rg_file *partial);
void rg_output_release(rg_output *output);
