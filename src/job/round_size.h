// Chooses how many tiles each rank writes in a round, from the times of earlier rounds.
//
// A round lasts as long as its slowest rank's write. On a file server, whose delays vary, a few
// large rounds therefore lose much less time than many small ones. On a local disk small rounds are
// quicker, since their values stay in the processor's cache. So the job starts with one tile, tries
// the next size up, and keeps to whichever has been quickest. Old times are slowly forgotten, which
// makes it try the neighbouring sizes again now and then.
#pragma once

#include "base/tile_stream.h"

enum { RG_ROUND_SIZES = 3 }; // one tile, 16 MiB and 64 MiB

typedef struct {
    size_t tiles; // for each rank

    // The sums over the rounds of about this size.
    double rounds, tiles_written, seconds;
} rg_round_size;

typedef struct {
    rg_round_size sizes[RG_ROUND_SIZES];
} rg_round_sizer;

rg_round_sizer rg_round_sizer_of(const rg_layout *layout);

// Records a round in which the ranks wrote `tiles` each, on average.
void rg_round_sizer_record(rg_round_sizer *sizer, double tiles, double seconds);

size_t rg_next_round_tiles(const rg_round_sizer *sizer);
