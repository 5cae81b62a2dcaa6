#include "base/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"

static void *run(void *argument) {
    rg_thread *thread = argument;
    rg_set_stop_flag(thread->stop);
    thread->status = thread->work(thread->context, thread->index);
    snprintf(thread->message, sizeof thread->message, "%s", rg_error_message());
    return NULL;
}

randgrid_status rg_thread_start(rg_thread *thread, rg_work *work, void *context, size_t index) {
    *thread = (rg_thread){.work = work, .context = context, .index = index, .stop = rg_stop_flag()};
    const int error = pthread_create(&thread->id, NULL, run, thread);
    return error ? RG_FAIL(RANDGRID_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(error))
                 : RANDGRID_OK;
}

static randgrid_status status_of(const rg_thread *thread) {
    return thread->status == RANDGRID_OK ? RANDGRID_OK
                                         : RG_FAIL(thread->status, "%s", thread->message);
}

randgrid_status rg_thread_join(rg_thread *thread) {
    pthread_join(thread->id, NULL);
    return status_of(thread);
}

typedef struct {
    size_t threads, count;
    rg_work *work;
    void *context;
} shared_work;

static randgrid_status work_share(void *context, size_t thread) {
    const shared_work *shared = context;
    for (size_t k = thread; k < shared->count; k += shared->threads)
        RG_TRY(shared->work(shared->context, k));
    return RANDGRID_OK;
}

randgrid_status rg_parallel(size_t threads, size_t count, rg_work *work, void *context) {
    shared_work shared = {rg_min_u64(threads, count), count, work, context};
    rg_thread *helpers = shared.threads > 1 ? calloc(shared.threads - 1, sizeof *helpers) : NULL;
    size_t started = 0;
    while (helpers && started + 1 < shared.threads &&
           rg_thread_start(&helpers[started], work_share, &shared, started + 1) == RANDGRID_OK)
        started++;
    randgrid_status status = work_share(&shared, 0);
    for (size_t k = started + 1; k < shared.threads && status == RANDGRID_OK; k++)
        status = work_share(&shared, k);
    for (size_t k = 0; k < started; k++) {
        pthread_join(helpers[k].id, NULL);
        if (status == RANDGRID_OK)
            status = status_of(&helpers[k]);
    }
    free(helpers);
    return status;
}

static _Thread_local const atomic_bool *stop_flag;

void rg_set_stop_flag(const atomic_bool *flag) { stop_flag = flag; }
const atomic_bool *rg_stop_flag(void) { return stop_flag; }

randgrid_status rg_check_stop(void) {
    return stop_flag && *stop_flag ? RG_FAIL(RG_STOPPED, "stopped") : RANDGRID_OK;
}
