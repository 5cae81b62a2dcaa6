// Open MPI 5 holds back an unfinished line of standard error, and in the end prints it on standard
// output. So the bar is a whole line, and the cursor goes up to redraw it.
#include "cli/progress.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/units.h"
#include "cli/launcher.h"

enum { BAR_WIDTH = 20 };
#define SECONDS_BETWEEN_BARS 0.1
#define SECONDS_BETWEEN_LINES 2.0
#define UP "\033[A"
#define ERASE_TO_END "\033[K"

static struct {
    bool on_terminal;
    double bytes_at_start, started, last_shown;
    int last_tenth;
} progress;

static atomic_bool is_drawn;

void rg_progress_clear(void) {
    if (atomic_exchange(&is_drawn, false))
        fputs(UP "\r" ERASE_TO_END UP "\n", stderr);
}

static void draw_bar(double part, const char *figures) {
    char bar[BAR_WIDTH + 1] = "";
    for (int k = 0; k < BAR_WIDTH; k++)
        bar[k] = k < (int)(BAR_WIDTH * part) ? '#' : '-';
    fprintf(stderr, "%s\r[%s] %s" ERASE_TO_END "\n", atomic_exchange(&is_drawn, true) ? UP : "",
            bar, figures);
}

static void show_if_due(double done_bytes, double total_bytes) {
    const double now = rg_now();
    const double part = done_bytes / total_bytes;
    const double waited = now - progress.last_shown;
    const bool due = progress.on_terminal ? waited >= SECONDS_BETWEEN_BARS
                                          : waited >= SECONDS_BETWEEN_LINES &&
                                                (int)(10 * part) > progress.last_tenth;
    if (!due || done_bytes <= progress.bytes_at_start)
        return;
    progress.last_shown = now;
    progress.last_tenth = (int)(10 * part);
    const double rate = (done_bytes - progress.bytes_at_start) / (now - progress.started);
    char figures[160];
    snprintf(figures, sizeof figures, "%d%% of %s, %s/s, %s left", (int)(100 * part),
             rg_size_words(total_bytes).text, rg_size_words(rate).text,
             rg_time_words((total_bytes - done_bytes) / rate).text);
    if (progress.on_terminal)
        draw_bar(part, figures);
    else
        fprintf(stderr, "randgrid: %s\n", figures);
}

void rg_progress_show(void *unused, rg_progress_event event, double done_bytes,
                      double total_bytes) {
    (void)unused;
    if (event == RG_PROGRESS_MOVES) {
        show_if_due(done_bytes, total_bytes);
    } else if (event == RG_PROGRESS_ENDS) {
        rg_progress_clear();
    } else {
        progress.on_terminal = rg_launcher_shows_terminal();
        progress.bytes_at_start = done_bytes;
        progress.started = progress.last_shown = rg_now();
        progress.last_tenth = (int)(10 * done_bytes / total_bytes);
    }
}
