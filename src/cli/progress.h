// Shows progress on standard error. On a terminal it draws a bar, and in a log it writes at most
// one line for each tenth of the work.
#pragma once

#include "job/job.h"

// A job's progress callback.
void rg_progress_show(void *unused, rg_progress_event event, double done_bytes, double total_bytes);

// Takes the bar off the screen, to make way for a message. Any thread may call it.
void rg_progress_clear(void);
