// One rank's search for a file's bad tiles: those whose values, checksum or mark in /done is wrong.
#pragma once

#include "io/file/store.h"
#include "job/backend.h"

// It starts zeroed, and adds up over the calls made with it.
typedef struct {
    rg_run_list bad;          // in order
    rg_run_list *sound_tiles; // If this is not NULL, the other tiles are added to it.
    uint64_t sound;           // the sum of the other tiles' rg_tile_term

    uint64_t regenerated; // tiles
    uint64_t unexplained; // of those, the tiles whose stored checksum is not the recipe's
    uint64_t consistent;  // and of those, the tiles whose stored values do have that checksum
} rg_audit;

// Compares the values with the plan's. `meter` may be NULL.
randgrid_status rg_audit_by_recipe(rg_audit *audit, const rg_store *store,
                                   const rg_backend *backend, const rg_plan *plan,
                                   const rg_run_list *tiles, rg_progress *progress);

// Compares the values only with their checksums.
randgrid_status rg_audit_by_checksums(rg_audit *audit, const rg_store *store, rg_run tiles,
                                      rg_progress *progress);

void rg_audit_free(rg_audit *audit);
