#include "cli/messages.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/strings.h"
#include "base/system.h"
#include "cli/launcher.h"

// Progress is a bar on a terminal. In a log it is at most one line for each tenth of the work.
//
// Open MPI 5 holds back an unfinished line of standard error, and in the end prints it on standard
// output. So the bar is a whole line, and the cursor goes up to redraw it.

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

// Takes the bar off the screen, to make way for a message. Any thread may call it.
static void clear_bar(void) {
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

static void show_progress(void *unused, rg_progress_event event, double done_bytes,
                          double total_bytes) {
    (void)unused;
    if (event == RG_PROGRESS_MOVES) {
        show_if_due(done_bytes, total_bytes);
    } else if (event == RG_PROGRESS_ENDS) {
        clear_bar();
    } else {
        progress.on_terminal = rg_launcher_shows_terminal();
        progress.bytes_at_start = done_bytes;
        progress.started = progress.last_shown = rg_now();
        progress.last_tenth = (int)(10 * done_bytes / total_bytes);
    }
}

void rg_put_visibly(const char *text, FILE *out) {
    static const char named[] = "\r\n\t";
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const char *place = strchr(named, *at);
        if (place)
            fprintf(out, "\\%c", "rnt"[place - named]);
        // the C1 control characters, and the no-break space
        else if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] <= 0xa0)
            fprintf(out, "\\u%04x", *++at);
        else if (*at < 0x20 || *at == 0x7f)
            fprintf(out, "\\x%02x", *at);
        else
            fputc(*at, out);
    }
}

static void say(const char *kind, const char *text) {
    char line[4 * RG_ERROR_BYTES] = "";
    FILE *out = fmemopen(line, sizeof line - 1, "w");
    if (out) {
        rg_put_visibly(text, out);
        fclose(out);
    }
    clear_bar();
    fprintf(stderr, "randgrid: %s%s\n", kind, out ? line : text);
}

void rg_say(const char *text) { say("", text); }

// A note that repeats the last one is dropped. A command that covers many datasets would otherwise
// name its back end once for each.
static void note(void *unused, rg_note_kind kind, const char *text) {
    static char latest[RG_ERROR_BYTES];
    (void)unused;
    if (kind == RG_WARNING || strcmp(text, latest) != 0)
        say(kind == RG_WARNING ? "warning: " : "", text);
    snprintf(latest, sizeof latest, "%s", text);
}

static void warn_only(void *context, rg_note_kind kind, const char *text) {
    if (kind == RG_WARNING)
        note(context, kind, text);
}

rg_callbacks rg_console_callbacks(bool quiet) {
    return quiet ? (rg_callbacks){.note = warn_only}
                 : (rg_callbacks){.note = note, .progress = show_progress};
}

enum { SPOKEN_TAG = 99 };

static bool another_has_spoken(const rg_team *team, uint64_t milliseconds) {
    int spoken = 0;
    for (uint64_t waited = 0; !spoken && waited <= milliseconds; waited++) {
        usleep(1000);
        MPI_Iprobe(MPI_ANY_SOURCE, SPOKEN_TAG, team->all, &spoken, MPI_STATUS_IGNORE);
    }
    return spoken;
}

// On MPI_Abort, the launchers of MPICH and Open MPI 5 drop any output that they have not yet passed
// on. So this waits until the launcher has read the pipe, and then a little longer for it to print.
static void let_launcher_forward(void) {
    struct stat about;
    if (fstat(STDERR_FILENO, &about) != 0 || !S_ISFIFO(about.st_mode))
        return;
    int unread = 1;
    for (int waited = 0; unread > 0 && waited < 3000; waited++) {
        usleep(1000);
        if (ioctl(STDERR_FILENO, FIONREAD, &unread) != 0)
            break;
    }
    usleep(100000);
}

// Ranks often fail together, as they do on a full disk. Each waits for a time that depends on its
// number, and the first to print tells the others not to.
void rg_say_and_abort(const rg_team *team) {
    if (another_has_spoken(team, 50 * (uint64_t)(team->rank % 64))) {
        sleep(5);
    } else {
        rg_team_name_rank(team);
        rg_say(rg_error_message());
        for (int rank = 0; rank < team->size; rank++) {
            MPI_Request unawaited;
            MPI_Isend(NULL, 0, MPI_BYTE, rank, SPOKEN_TAG, team->all, &unawaited);
            MPI_Request_free(&unawaited);
        }
    }
    if (team->size > 1) {
        let_launcher_forward();
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    rg_launcher_clean_up();
    _exit(EXIT_FAILURE);
}

// Ranks that are stalled cannot agree on which of them is to warn the user. So the leader does. In
// case the leader is the one that is stuck or cut off, a deputy on another node does too, after
// waiting three times as long.

enum { DEFAULT_SECONDS = 30, DEPUTYS_FACTOR = 3, LOOKS_PER_PATIENCE = 30 };

static rg_wait_mark mark;
static rg_team watched; // The watching thread has its own copy, since it outlives the team.
static double patience;

static void *watch(void *unused) {
    (void)unused;
    unsigned long wait = 0;
    for (double since = rg_now();;
         usleep((useconds_t)(1e6 * fmin(0.5, patience / LOOKS_PER_PATIENCE)))) {
        const char *step = mark.step;
        if (!step || mark.waits != wait) {
            wait = mark.waits;
            since = rg_now();
        } else if (rg_now() - since >= patience) {
            rg_set_error(
                "warning: rank %d on %s has waited %s for %s, and goes on waiting. A node may be "
                "slow or cut off; if you end the job, it loses only the work since its last "
                "checkpoint",
                watched.rank, watched.host, rg_time_words(patience).text, step);
            rg_say(rg_error_message());
            return NULL;
        }
    }
}

static int choose_deputy(const rg_team *team) {
    int has_leader = rg_leads(team);
    MPI_Allreduce(MPI_IN_PLACE, &has_leader, 1, MPI_INT, MPI_MAX, team->node);
    const uint64_t furthest = rg_team_largest(team, has_leader ? 0 : (uint64_t)team->rank);
    return furthest > 0 ? (int)furthest : team->size - 1;
}

void rg_watch_for_stalls(rg_team *team) {
    const char *text = getenv("RANDGRID_STALL_SECONDS");
    patience = text && strtod(text, NULL) > 0 ? strtod(text, NULL) : DEFAULT_SECONDS;
    if (team->size == 1 || (team->rank != choose_deputy(team) && !rg_leads(team)))
        return;
    patience *= rg_leads(team) ? 1 : DEPUTYS_FACTOR;
    team->mark = &mark;
    watched = *team;
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
}
