// Finds repeated blocks and tiles by fingerprints of their first few values.
//
// Where there are too many to keep, the fingerprint itself decides whether it is kept, so that a
// repeat is seen on both sides or on neither.
#pragma once

#include "base/layout.h"
#include "mpi/team.h"

typedef struct {
    const rg_layout *layout;
    uint64_t length, keep_one_in; // the first is in values
    struct rg_fingerprint *prints;
    size_t count;
} rg_repeats;

// Among 2^20 fingerprints of so many bits, two agree by chance once in 2^25 files.
enum { RG_FINGERPRINT_BITS = 64 };

// `length` values hold that much chance. False if out of memory; it is to be closed either way.
bool rg_repeats_open(rg_repeats *repeats, const rg_layout *layout, uint64_t length);
void rg_repeats_close(rg_repeats *repeats);

// `values` are the tile's and some after it, `available` in all.
void rg_repeats_take(rg_repeats *repeats, rg_run tile, const char *values, size_t available);

// Collective. Gives the leader the number of repeats, and where the first and its original start.
uint64_t rg_repeats_count(rg_repeats *repeats, const rg_team *team, uint64_t first[2]);
