// One rank's part of `verify`: finding a file's bad tiles, and rewriting them.
#pragma once

#include "cli/backend.h"
#include "cli/progress.h"
#include "io/file/store.h"

typedef struct {
    const rg_store *store;
    rg_progress progress;
    char *buffer;
    rg_run_list bad;      // in order, once a pass has ended
    uint64_t regenerated; // tiles
    uint64_t explained;   // of those, tiles whose stored checksum is that of the recipe's values
} rg_audit;

// The audit is to be closed even if this fails.
randgrid_status rg_audit_open(rg_audit *audit, const rg_request *request, const rg_store *store);
void rg_audit_close(rg_audit *audit);

// A tile is bad if its values, its checksum or its mark in /done is wrong. The values are compared
// with the recipe's or, given no back end, only with their checksum.
randgrid_status rg_audit_tiles(rg_audit *audit, const rg_backend *backend, rg_run tiles);

// Regenerates the bad tiles only to count them in `regenerated` and `explained`.
randgrid_status rg_audit_explain_bad(rg_audit *audit, const rg_backend *backend);

randgrid_status rg_audit_repair(rg_audit *audit, const rg_backend *backend);
