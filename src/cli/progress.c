#include "cli/progress.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/units.h"
#include "mpi/launcher.h"

enum { BAR_WIDTH = 20 };
#define SECONDS_BETWEEN_BARS 0.1
#define SECONDS_BETWEEN_LINES 2.0

rg_progress rg_progress_start(const rg_request *request, const randgrid_recipe *recipe,
                              double done_bytes) {
    const double total_bytes = (double)rg_dataset_bytes(recipe);
    const bool shown = rg_speaks(request) && !request->options.quiet;
    const double now = rg_now();
    return (rg_progress){.shown = shown,
                         .on_terminal = shown && rg_launcher_shows_terminal(),
                         .total_bytes = total_bytes,
                         .bytes_at_start = done_bytes,
                         .started = now,
                         .last_shown = now,
                         .ranks = request->team->size,
                         .last_tenth = (int)(10 * done_bytes / total_bytes)};
}

void rg_progress_show(rg_progress *progress, double done_bytes) {
    const double now = rg_now();
    const double part = done_bytes / progress->total_bytes;
    const double waited = now - progress->last_shown;
    const bool due = progress->on_terminal ? waited >= SECONDS_BETWEEN_BARS
                                           : waited >= SECONDS_BETWEEN_LINES &&
                                                 (int)(10 * part) > progress->last_tenth;
    if (!progress->shown || !due || done_bytes <= progress->bytes_at_start)
        return;
    progress->last_shown = now;
    progress->last_tenth = (int)(10 * part);
    const double rate = (done_bytes - progress->bytes_at_start) / (now - progress->started);
    char figures[160];
    snprintf(figures, sizeof figures, "%d%% of %s, %s/s, %s left", (int)(100 * part),
             rg_size_words(progress->total_bytes).text, rg_size_words(rate).text,
             rg_time_words((progress->total_bytes - done_bytes) / rate).text);
    if (!progress->on_terminal) {
        fprintf(stderr, "randgrid: %s\n", figures);
        return;
    }
    char bar[BAR_WIDTH + 1] = "";
    for (int k = 0; k < BAR_WIDTH; k++)
        bar[k] = k < (int)(BAR_WIDTH * part) ? '#' : '-';
    fprintf(stderr, "\r[%s] %s\033[K", bar, figures);
    progress->drawn = true;
}

void rg_progress_add_own(rg_progress *progress, size_t bytes) {
    progress->own_bytes += (double)bytes;
    rg_progress_show(progress, fmin(progress->own_bytes * progress->ranks, progress->total_bytes));
}

void rg_progress_end(const rg_progress *progress) {
    if (progress->drawn)
        fputs("\r\033[K", stderr);
}
