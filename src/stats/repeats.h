// Finds repeated blocks and tiles, by comparing fingerprints of their first few values.
//
// If there are too many fingerprints to keep, only a sample is kept. The fingerprint's own value
// decides whether it is in the sample, so two equal blocks are either both kept or both dropped.
#pragma once

#include "base/layout.h"
#include "mpi/team.h"

typedef struct {
    const rg_layout *layout;
    // `length` values are hashed into one fingerprint, and one in `keep_one_in` is kept.
    uint64_t length, keep_one_in;
    struct rg_fingerprint *prints;
    size_t count;
} rg_repeats;

// With this many bits, some two among 2^20 fingerprints agree by chance in one of 2^25 files.
enum { RG_FINGERPRINT_BITS = 64 };

// `length` is the number of values hashed into one fingerprint. It must be large enough to carry
// RG_FINGERPRINT_BITS of entropy. Returns false if there is no memory. Close the finder either way.
bool rg_repeats_open(rg_repeats *repeats, const rg_layout *layout, uint64_t length);
void rg_repeats_close(rg_repeats *repeats);

// Takes the fingerprints that start in a tile. `values` holds `available` values: the tile's own,
// and some that follow it.
void rg_repeats_take(rg_repeats *repeats, rg_run tile, const char *values, size_t available);

// Collective. On the leader, returns the number of repeats, and sets `first` to where the first
// repeat and its original start.
uint64_t rg_repeats_count(rg_repeats *repeats, const rg_team *team, uint64_t first[2]);
