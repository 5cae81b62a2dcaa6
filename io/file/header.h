// The layout of a file that `generate` wrote: what it says about one of its datasets.
//
// Such a dataset is three arrays: the values, a checksum for each tile, and a mark for each tile.
// All three are contiguous and little-endian. Once the header has been checked, they are read at
// their offsets in the file, without HDF5. The checksums and the marks are written that way too.
#pragma once

#include "io/attributes.h"
#include "io/file/plain.h"
#include "io/study.h"
#include "mpi/team.h"

#define RG_MAIN_DATASET "/values"

// The paths of a dataset's tile records. Those of /values are /checksums and /done. Those of any
// other dataset /NAME are in the group /randgrid/NAME, where readers do not take them for data.
typedef struct {
    rg_link_name checksums, done;
} rg_record_names;
rg_record_names rg_record_names_of(const char *dataset);

typedef struct {
    rg_description about;
    rg_layout layout;
    uint64_t values_at, checksums_at, done_at; // offsets in the file
    uint64_t file_bytes, inode;
} rg_header;

typedef enum {
    RG_FILE_VALID,
    RG_FILE_ABSENT,
    RG_FILE_UNOPENABLE, // It is empty, zeros or the start of an HDF5 file, as a kill can leave.
    RG_FILE_FOREIGN,    // It is another program's, damaged, or from a newer randgrid.
    RG_FILE_OF_OTHER_RECIPE, // It is valid, but not the file that `generate` was asked for.
    RG_FILE_INACCESSIBLE,    // There was a disk or permission error, or it is not a regular file.
} rg_file_state;

// Reads the header of the dataset `name`. Any state but RG_FILE_VALID also sets the error message.
rg_file_state rg_header_probe(const char *path, const char *name, rg_header *header);

// Reads the record of a study, which has no variables if the file is any other HDF5 file.
rg_file_state rg_study_probe(const char *path, rg_study_record *study);

static inline randgrid_status rg_header_read(const char *path, const char *name,
                                             rg_header *header) {
    return rg_header_probe(path, name, header) == RG_FILE_VALID ? RANDGRID_OK : RG_FAILED;
}

// Whether the dataset `name` was written with tile records, and is not a copy of one that was.
bool rg_has_tile_records(hid_t file, const char *name);

// Whether each tile's pages hold nothing else that is written at the same time. That is so in every
// new file, but not in those under 64 MiB that randgrid 1.0.0 and 1.1.0 laid out.
bool rg_tiles_have_own_pages(const rg_header *header);

// Whether a valid file holds nothing but what `generate` wrote.
bool rg_holds_only_generated(const char *path);

// Collective. Gives every rank the leader's status and, if that is RANDGRID_OK, its header.
randgrid_status rg_header_broadcast(const rg_team *team, randgrid_status leaders,
                                    rg_header *header);
