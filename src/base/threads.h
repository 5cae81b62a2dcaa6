// Threads that hand their status and message back, and share their starter's stop flag.
#pragma once

#include <pthread.h>

#include "base/stop.h"

typedef randgrid_status rg_work(void *context, size_t index);

typedef struct {
    pthread_t id;
    rg_work *work;
    void *context;
    size_t index;
    const atomic_bool *stop;
    randgrid_status status;
    char message[RG_ERROR_BYTES];
} rg_thread;

randgrid_status rg_thread_start(rg_thread *thread, rg_work *work, void *context, size_t index);
randgrid_status rg_thread_join(rg_thread *thread);

// Calls work(context, k) for each k below `count`, on up to `threads` threads, and gives the first
// failure. k = 0 runs on the calling thread, as does the share of a thread that cannot be started.
randgrid_status rg_parallel(size_t threads, size_t count, rg_work *work, void *context);
