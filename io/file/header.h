// All that a randgrid file says about itself.
//
// Its three datasets are contiguous and little-endian. Once the header has been checked, they are
// read, and the two small ones written, at their offsets, without HDF5.
#pragma once

#include "io/attributes.h"
#include "mpi/team.h"

typedef struct {
    rg_description about;
    rg_layout layout;
    uint64_t values_at, checksums_at, done_at, file_bytes;
    uint64_t inode;
} rg_header;

typedef enum {
    RG_FILE_VALID,
    RG_FILE_ABSENT,
    RG_FILE_UNOPENABLE,      // empty, zeros or the start of an HDF5 file: what a kill can leave
    RG_FILE_FOREIGN,         // another program's, damaged, or from a newer randgrid
    RG_FILE_OF_OTHER_RECIPE, // valid, but not the file that `generate` was asked for
    RG_FILE_INACCESSIBLE,    // a disk or permission error, or not a regular file
} rg_file_state;

// Every state but the first comes with a message.
rg_file_state rg_header_probe(const char *path, rg_header *header);

static inline randgrid_status rg_header_read(const char *path, rg_header *header) {
    return rg_header_probe(path, header) == RG_FILE_VALID ? RANDGRID_OK : RG_FAILED;
}

// Whether a valid file holds nothing but what `generate` wrote, so that no user has added to it.
bool rg_holds_only_generated(const char *path);

// Collective. Gives every rank the leader's status and, if that is good, its header.
randgrid_status rg_header_broadcast(const rg_team *team, randgrid_status leaders,
                                    rg_header *header);
