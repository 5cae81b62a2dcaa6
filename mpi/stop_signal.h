// SIGUSR1, SIGTERM and SIGINT as requests to stop at a checkpoint.
#pragma once

#include <stdbool.h>

// Also makes a write beyond `ulimit -f` fail, where it would otherwise kill the process.
void rg_catch_stop_signals(void);
bool rg_stop_was_requested(void);
