// Lines on standard error, and users' text made safe to show.
#pragma once

#include <stdio.h>

#include "job/job.h"

// With control characters as \r, \n, \t or \xNN.
void rg_put_visibly(const char *text, FILE *out);

// "randgrid: TEXT", in one write. Any thread may call it.
void rg_say(const char *text);

// A job's callbacks. --quiet drops progress and notes, but not warnings.
rg_callbacks rg_console_callbacks(bool quiet);

// A team's `end_job`: says the error, from one rank if it can, and aborts.
_Noreturn void rg_say_and_abort(const rg_team *team);
