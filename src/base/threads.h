// Threads that pass their status and error message back to the thread that started them, and that
// share its stop flag.
#pragma once

#include <pthread.h>

#include "base/status.h"
#include <stdatomic.h>
#include <stdbool.h>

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

// Calls work(context, k) for each k below `count`, on up to `threads` threads, and returns the
// first failure. The call with k = 0 runs on the calling thread. So does the share of any thread
// that cannot be started.
randgrid_status rg_parallel(size_t threads, size_t count, rg_work *work, void *context);

// A request to stop, which long computations check now and then. Each thread has its own pointer to
// a flag, and passes it on to the threads that it starts through threads.h.

// Sets the calling thread's flag. With NULL, which is the default, the thread never stops.
void rg_set_stop_flag(const atomic_bool *flag);
const atomic_bool *rg_stop_flag(void);

// Returns RG_STOPPED once the flag is set, and RANDGRID_OK until then.
randgrid_status rg_check_stop(void);
