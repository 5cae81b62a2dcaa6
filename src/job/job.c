#include "job/job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void rg_job_note(const rg_job *job, rg_note_kind kind, const char *format, ...) {
    if (!job->callbacks.note || !rg_job_leads(job))
        return;
    char text[RG_ERROR_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    job->callbacks.note(job->callbacks.context, kind, text);
}

void rg_job_take_note(void *job, const char *text) { rg_job_note(job, RG_NOTE, "%s", text); }

static void tell(const rg_progress *progress, rg_progress_event event) {
    const rg_callbacks *callbacks = &progress->job->callbacks;
    if (callbacks->progress && rg_job_leads(progress->job))
        callbacks->progress(callbacks->context, event, progress->done_bytes, progress->total_bytes);
}

rg_progress rg_progress_begin(const rg_job *job, double done_bytes, double total_bytes) {
    const rg_progress progress = {job, done_bytes, total_bytes};
    tell(&progress, RG_PROGRESS_BEGINS);
    return progress;
}

void rg_progress_set(rg_progress *progress, double done_bytes) {
    progress->done_bytes = fmin(done_bytes, progress->total_bytes);
    tell(progress, RG_PROGRESS_MOVES);
}

void rg_progress_add_own(rg_progress *progress, size_t bytes) {
    rg_progress_set(progress, progress->done_bytes + (double)bytes * progress->job->team->size);
}

void rg_progress_end(const rg_progress *progress) { tell(progress, RG_PROGRESS_ENDS); }
