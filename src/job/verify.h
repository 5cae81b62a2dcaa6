// The job behind `verify`: is every value what the recipe gives?
#pragma once

#include "base/run_list.h"
#include "io/checksum.h"
#include "job/job.h"

typedef struct {
    const char *path;
    bool quick;           // compare the tiles only with their checksums
    bool repair;          // rewrite the bad tiles
    bool force;           // even if the recipe may be what is damaged
    const char *embedded; // the dataset's name, unless it is the /values of randgrid's own file
} rg_verify_settings;

enum { RG_MAX_NAMED_TILES = 1000 };

typedef struct {
    bool examined; // the rest is set, whatever the status
    randgrid_recipe recipe;
    rg_digest digest;
    bool digest_agrees;   // with the stored checksums
    bool recipe_in_doubt; // it does not give values that the checksums vouch for
    bool repaired;
    uint64_t bad_count;
    uint64_t named[RG_MAX_NAMED_TILES]; // the first bad tiles, on the leader
    size_t named_count;
} rg_verify_result;

// Succeeds only if the file is sound, or has been made so.
randgrid_status rg_job_verify(const rg_job *job, const rg_verify_settings *settings,
                              rg_verify_result *result);

// Collective. Counts and names every rank's bad tiles, each rank's being in order.
void rg_name_bad_tiles(const rg_team *team, const rg_run_list *bad, rg_verify_result *result);
