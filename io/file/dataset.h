// One open dataset: its recipe, its stored values and, where it has them, its tile records.
//
// The tile records hold a checksum and a mark for each tile. Each dataset that `generate` wrote has
// them. Its values and records are contiguous, so they are read at their offsets in the plain file,
// from any thread. A dataset in a user's file has no records, and may be chunked or compressed. It
// is read through HDF5, from the calling thread only.
#pragma once

#include <string.h>

#include "base/runs.h"
#include "io/file/header.h"
#include "io/file/plain.h"
#include "io/values.h"

// Says where a dataset is. The strings must outlive any dataset that is opened from it.
typedef struct {
    const char *path; // of the file
    const char *name; // within the file, such as "/values"
    bool has_tile_records;
} rg_dataset_ref;

// Refers to /values in a file that `generate` wrote.
static inline rg_dataset_ref rg_generated_dataset(const char *path) {
    return (rg_dataset_ref){path, RG_MAIN_DATASET, true};
}

// Whether the dataset is such a /values, which reports and messages call by its file's name alone.
static inline bool rg_is_main_dataset(rg_dataset_ref ref) {
    return ref.has_tile_records && strcmp(ref.name, RG_MAIN_DATASET) == 0;
}

// A dataset must be closed even if opening it fails. Closing RG_NO_DATASET does nothing.
typedef struct {
    rg_dataset_ref ref;
    rg_header header;
    rg_file_state file_state; // Why a dataset with tile records could not be opened.
    rg_file file;
    hid_t values; // Open only if the dataset has no tile records.
} rg_dataset;

#define RG_NO_DATASET ((rg_dataset){.file = RG_NO_FILE, .values = H5I_INVALID_HID})

// Declares a dataset that is closed on leaving its scope.
#define RG_DATASET(name) __attribute__((cleanup(rg_dataset_close))) rg_dataset name = RG_NO_DATASET

// Opens a dataset, whole or partial. With a team this is collective, and checks that every rank has
// opened the same file and recipe. `team` is NULL for a process that works alone.
randgrid_status rg_dataset_open(rg_dataset *dataset, const rg_team *team, rg_dataset_ref ref,
                                bool to_write);

// Opens a dataset in a file that the caller already has open in HDF5. Any tile records are ignored.
randgrid_status rg_dataset_open_at(rg_dataset *dataset, const rg_team *team, hid_t location,
                                   const char *name);
void rg_dataset_close(rg_dataset *dataset);

// Fails with RANDGRID_MISMATCH unless the dataset has been written to the end.
randgrid_status rg_dataset_check_complete(const rg_dataset *dataset);

static inline const randgrid_recipe *rg_dataset_recipe(const rg_dataset *dataset) {
    return &dataset->header.about.recipe;
}

static inline rg_run rg_all_tiles(const rg_dataset *dataset) {
    return (rg_run){0, rg_tile_count(&dataset->header.layout)};
}

// Returns the position in the file of value number `value`.
static inline uint64_t rg_dataset_offset(const rg_dataset *dataset, uint64_t value) {
    return dataset->header.values_at + value * dataset->header.layout.value_bytes;
}

randgrid_status rg_dataset_read_values(const rg_dataset *dataset, rg_run range, void *values);

// Reads a tile's stored values, and computes their checksum.
randgrid_status rg_dataset_hash_tile(const rg_dataset *dataset, uint64_t tile, uint64_t *checksum);

// The functions below are only for a dataset that has tile records.

randgrid_status rg_dataset_read_checksums(const rg_dataset *dataset, rg_run tiles,
                                          uint64_t *checksums);
randgrid_status rg_dataset_write_checksums(const rg_dataset *dataset, rg_run tiles,
                                           const uint64_t *checksums);

// A tile's byte in /done. RG_TILE_CHECKED occurs only in a partial file: a run that resumed the
// file has read the tile back and found it right, so no later run need do so.
typedef enum { RG_TILE_MISSING = 0, RG_TILE_DONE = 1, RG_TILE_CHECKED = 2 } rg_tile_mark;

randgrid_status rg_dataset_mark_tiles(const rg_dataset *dataset, const rg_run_list *tiles,
                                      rg_tile_mark mark);

// Adds to `found` each of `tiles` that has the mark. A byte that is no mark counts as missing.
randgrid_status rg_dataset_find_tiles(const rg_dataset *dataset, rg_run tiles, rg_tile_mark mark,
                                      rg_run_list *found);
randgrid_status rg_dataset_count_missing(const rg_dataset *dataset, rg_run tiles,
                                         uint64_t *missing);

// Collective. Gives every rank the list of the tiles that have the mark. `marked` starts empty.
randgrid_status rg_list_marked_tiles(const rg_dataset *dataset, const rg_team *team,
                                     rg_tile_mark mark, rg_run_list *marked);

// Adds the rg_tile_term of each of these tiles' stored checksums to `sum`.
randgrid_status rg_dataset_add_terms(const rg_dataset *dataset, const rg_run_list *tiles,
                                     uint64_t *sum);

// Collective. The leader reads the stored checksums, and every rank gets their digest.
randgrid_status rg_dataset_digest(const rg_dataset *dataset, const rg_team *team,
                                  rg_digest *digest);

// Collective. Does what rg_dataset_digest() does, but fails unless the header still reads as it
// did, every tile is marked done, and the stored checksums are the ones that the ranks know.
// `known` is the sum of rg_tile_term over the tiles that this rank wrote or checked. Each tile must
// be in the sum of exactly one rank.
randgrid_status rg_dataset_confirm(const rg_dataset *dataset, const rg_team *team, uint64_t known,
                                   rg_digest *digest);
