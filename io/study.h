// What makes an HDF5 file a study: two attributes of its root group. `randgrid_variables` lists the
// variables' names. `randgrid_digest` is the study's digest, and is empty until the study is whole.
//
// Functions that return a bool leave the cause of a failure on HDF5's error stack.
#pragma once

#include "io/checksum.h"
#include "io/hdf5_calls.h"
#include "recipe/study.h"

typedef struct {
    size_t count; // 0 if the file is not a study
    char names[RANDGRID_MAX_VARIABLES][RANDGRID_NAME_BYTES];
    rg_digest digest;
} rg_study_record;

// Returns whether the study has this variable. The name may have a slash in front.
bool rg_study_has(const rg_study_record *study, const char *name);

// Returns the study's digest, given those of its variables in the record's order. The result does
// not depend on that order.
rg_digest rg_study_digest(const rg_study_record *study, const rg_digest *digests);

bool rg_study_create(hid_t file, const rg_study_record *study);
bool rg_study_set_digest(hid_t file, const rg_digest *digest);

// Reads the record, and checks the names in it.
randgrid_status rg_study_read(hid_t file, rg_study_record *study);
