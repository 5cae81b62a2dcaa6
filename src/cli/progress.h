// Progress on standard error: a bar on a terminal, and at most a line per tenth in a log.
#pragma once

#include "cli/commands.h"

typedef struct {
    bool shown, on_terminal, drawn;
    double total_bytes, bytes_at_start;
    double started, last_shown;
    double own_bytes;
    int ranks, last_tenth;
} rg_progress;

rg_progress rg_progress_start(const rg_request *request, const randgrid_recipe *recipe,
                              double done_bytes);
void rg_progress_show(rg_progress *progress, double done_bytes);

// Where ranks work without meeting, the leader's own bytes stand for every rank's.
void rg_progress_add_own(rg_progress *progress, size_t bytes);

// Clears the bar.
void rg_progress_end(const rg_progress *progress);
