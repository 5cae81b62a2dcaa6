// All that the program writes to standard error: progress, messages, and the warning about a stall.
#pragma once

#include <stdio.h>

#include "job/job.h"

// Prints text with its control characters written as \r, \n, \t or \xNN.
void rg_put_visibly(const char *text, FILE *out);

// Prints "randgrid: TEXT" with a single write. Any thread may call it.
void rg_say(const char *text);

// Returns the callbacks that show a job's notes and progress. With `quiet`, only warnings are
// shown.
rg_callbacks rg_console_callbacks(bool quiet);

// The program's `end_job` for its team. It prints the error, from only one rank if it can, and
// aborts.
_Noreturn void rg_say_and_abort(const rg_team *team);

// Collective. Starts a thread that warns once if a collective step has waited a long time, since
// MPI itself would wait in silence.
void rg_watch_for_stalls(rg_team *team);
