// Progress on standard error: a bar on a terminal, and at most a line per tenth in a log.
#pragma once

#include "job/job.h"

// A job's progress callback.
void rg_progress_show(void *unused, rg_progress_event event, double done_bytes, double total_bytes);

// Takes the bar off the screen, to make way for a message. Any thread may call it.
void rg_progress_clear(void);
