// SIGUSR1, SIGTERM and SIGINT as requests to stop at a checkpoint.
#pragma once

// They set the calling thread's stop flag.
// Also makes a write beyond `ulimit -f` fail, where it would otherwise kill the process.
void rg_catch_stop_signals(void);
