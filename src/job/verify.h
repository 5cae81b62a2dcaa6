// The job behind `verify`: it checks that every stored value is the one that the recipe gives.
#pragma once

#include "job/inspect.h"

typedef struct {
    bool quick;  // Compare the values only with their checksums or, failing those, with the digest.
    bool repair; // Rewrite the bad tiles. That needs tile records.
    bool force;  // Repair even if the recipe may be what is damaged.
} rg_verify_settings;

enum { RG_MAX_NAMED_TILES = 1000 };

typedef struct {
    bool examined; // If this is true, the other members are set, even if the job fails.
    randgrid_recipe recipe;
    rg_digest digest;     // as it is stored
    bool digest_agrees;   // The tiles' checksums give the stored digest.
    bool recipe_in_doubt; // The recipe does not give values that the checksums show to be intact.
    bool repaired;
    uint64_t bad_count;
    uint64_t named[RG_MAX_NAMED_TILES]; // the first bad tiles, on the leader only
    size_t named_count;
} rg_verify_result;

// Succeeds only if the dataset is sound, or has been repaired. Damage gives RANDGRID_MISMATCH.
randgrid_status rg_job_verify(const rg_job *job, rg_dataset_ref ref, rg_verify_settings settings,
                              rg_verify_result *result);

// Does the same for a dataset that the ranks have already opened.
randgrid_status rg_verify_dataset(const rg_job *job, const rg_dataset *dataset,
                                  rg_verify_settings settings, rg_verify_result *result);

// Checks a study's own digest, once each of its variables has been found sound. With `repair` it
// corrects that digest. The leader gets the right one in `digest`.
randgrid_status rg_job_verify_study(const rg_job *job, const char *path,
                                    const rg_dataset_list *list, bool repair, rg_digest *digest);
