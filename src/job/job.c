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

static void tell(const rg_meter *meter, rg_progress_event event) {
    const rg_callbacks *callbacks = &meter->job->callbacks;
    if (callbacks->progress && rg_job_leads(meter->job))
        callbacks->progress(callbacks->context, event, meter->done_bytes, meter->total_bytes);
}

rg_meter rg_meter_begin(const rg_job *job, double done_bytes, double total_bytes) {
    const rg_meter meter = {job, done_bytes, total_bytes};
    tell(&meter, RG_PROGRESS_BEGINS);
    return meter;
}

void rg_meter_set(rg_meter *meter, double done_bytes) {
    meter->done_bytes = fmin(done_bytes, meter->total_bytes);
    tell(meter, RG_PROGRESS_MOVES);
}

void rg_meter_add_own(rg_meter *meter, size_t bytes) {
    rg_meter_set(meter, meter->done_bytes + (double)bytes * meter->job->team->size);
}

void rg_meter_end(const rg_meter *meter) { tell(meter, RG_PROGRESS_ENDS); }
